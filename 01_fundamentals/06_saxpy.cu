// Compute y = a * x + y with a grid that may be far smaller than the vectors.
// The lesson is in README.md, and the contract in 01_fundamentals.hpp.
#include "01_fundamentals.hpp"

__global__ void scale_and_add(float a, const float* x, float* y, size_t n) {
  // TODO: update every element exactly once, whatever the size of the grid.
}

void saxpy(float a, const float* x, float* y, size_t n, int blocks, int threads) {
  scale_and_add<<<blocks, threads>>>(a, x, y, n);
  CUDA_CHECK(cudaGetLastError());
}
