// shape.cuh has the kernel of 07_double_buffer, for any sizes. Choose them for each call.
// The lesson is in README.md, and the contract in 05_gemm.hpp.
#include "shape.cuh"

void gemm_dispatch(Gemm<float> g) {
  // TODO: choose the shape by the size of C. This one is 07_double_buffer's.
  gemm_with<Shape<128, 128, 8, 8, 2>>(g);
}
