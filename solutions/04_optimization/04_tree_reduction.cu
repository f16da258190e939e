// Atomics on one address take turns. A tree adds a block's 256 values in 8 steps, and leaves one
// atomic for each block.
#include "04_optimization.hpp"

constexpr int kThreads = 256;

// BEGIN kernel
__global__ void add_up(const float* in, float* sum, size_t n) {
  __shared__ float partial[kThreads];
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int t = threadIdx.x;
  partial[t] = i < n ? in[i] : 0;

  // Folding the upper half onto the lower keeps the working threads side by side: whole warps drop
  // out, and neighbors use neighboring banks.
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();  // Each thread reads a sum that another made in the step before.
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) atomicAdd(sum, partial[0]);
}
// END kernel

void sum_by_tree(const float* in, float* sum, size_t n) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float)));
  add_up<<<n / kThreads + 1, kThreads>>>(in, sum, n);
  CUDA_CHECK(cudaGetLastError());
}
