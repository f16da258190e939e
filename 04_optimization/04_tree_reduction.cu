// Every thread stands in line for the same address here. Add up each block's values first.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include "04_optimization.hpp"

constexpr int kThreads = 256;

__global__ void add_up(const float* in, float* sum, size_t n) {
  // TODO: a tree in shared memory, and one atomic for the block.
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, in[i]);
}

void sum_by_tree(const float* in, float* sum, size_t n) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float)));
  add_up<<<n / kThreads + 1, kThreads>>>(in, sum, n);
  CUDA_CHECK(cudaGetLastError());
}
