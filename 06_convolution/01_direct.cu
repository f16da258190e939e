// Let each thread compute one output, straight from the definition.
// The lesson is in README.md, and the contract in 06_convolution.hpp.
#include "06_convolution.hpp"

constexpr int kThreads = 256;

__global__ void convolve(Convolution c) {
  // TODO
}

void convolve_directly(Convolution c) {
  convolve<<<c.layer.filters * c.layer.pixels() / kThreads + 1, kThreads>>>(c);
  CUDA_CHECK(cudaGetLastError());
}
