#include "relax.cuh"
#include "tests/relaxing.hpp"

Work relaxing(const float* in, float* out, size_t n, int steps) {
  return [=](cudaStream_t stream) {
    relax<<<relax_blocks(n), kRelaxThreads, 0, stream>>>(in, out, n, steps);
    CUDA_CHECK(cudaGetLastError());
  };
}
