// Vector add needed a thread for each element. With a loop in the kernel, any grid can do any n.
#include "01_fundamentals.hpp"

__global__ void scale_and_add(float a, const float* x, float* y, size_t n) {
  // BEGIN kernel
  // In size_t from the first product on, because n may be beyond 32 bits.
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  // The whole grid steps through the array together, so neighboring threads always touch
  // neighboring elements. The loop's condition is also the guard.
  for (size_t i = first; i < n; i += stride) y[i] = a * x[i] + y[i];
  // END kernel
}

void saxpy(float a, const float* x, float* y, size_t n, int blocks, int threads) {
  scale_and_add<<<blocks, threads>>>(a, x, y, n);
  CUDA_CHECK(cudaGetLastError());
}
