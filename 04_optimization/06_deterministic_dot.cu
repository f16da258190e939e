// This dot product is right, but its last digits change from run to run.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include <algorithm>

#include "04_optimization.hpp"
#include "collectives.cuh"

constexpr int kThreads = 512;

// Which products a thread adds depends on the launch's shape and on nothing else.
__device__ float thread_dot(const float* a, const float* b, size_t n) {
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  float sum = first < n % 4 ? a[n - 1 - first] * b[n - 1 - first] : 0;
  for (size_t i = first; i < n / 4; i += size_t{gridDim.x} * blockDim.x) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    sum += (x.x * y.x + x.y * y.y) + (x.z * y.z + x.w * y.w);
  }
  return sum;
}

__global__ void multiply_and_add(const float* a, const float* b, float* result, size_t n) {
  const float sum = block_reduce(thread_dot(a, b, n), Sum(), 0);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

void dot(const float* a, const float* b, float* result, size_t n, float* scratch) {
  // TODO: add the blocks' sums in a fixed order.
  CUDA_CHECK(cudaMemsetAsync(result, 0, sizeof(float)));
  multiply_and_add<<<n / 4 / kThreads + 1, kThreads>>>(a, b, result, n);
  CUDA_CHECK(cudaGetLastError());
}
