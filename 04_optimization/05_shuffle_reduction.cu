// This tree loads one float for each thread, and then spends its time at barriers.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include "04_optimization.hpp"

constexpr int kThreads = 256;

__global__ void add_up(const float* in, float* sum, size_t n) {
  // TODO: add in the thread, then in the warp, and only then in the block.
  __shared__ float partial[kThreads];
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int t = threadIdx.x;
  partial[t] = i < n ? in[i] : 0;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  if (t == 0) atomicAdd(sum, partial[0]);
}

void sum_by_shuffles(const float* in, float* sum, size_t n) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float)));
  add_up<<<n / kThreads + 1, kThreads>>>(in, sum, n);
  CUDA_CHECK(cudaGetLastError());
}
