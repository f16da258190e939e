// The reduction's atomicAdd took the blocks in whatever order they finished, and float addition
// depends on its order. Here each block has a slot, and a second kernel adds the slots, always
// alike.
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

// BEGIN all
__global__ void multiply_and_add(const float* a, const float* b, float* slots, size_t n) {
  const float sum = block_reduce(thread_dot(a, b, n), Sum(), 0);
  if (threadIdx.x == 0) slots[blockIdx.x] = sum;
}

__global__ void add_slots(const float* slots, float* result, int count) {
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += kThreads) sum += slots[i];
  sum = block_reduce(sum, Sum(), 0);
  if (threadIdx.x == 0) *result = sum;
}

void dot(const float* a, const float* b, float* result, size_t n, float* scratch) {
  const int blocks = std::min<size_t>(n / 4 / kThreads + 1, kDotScratchFloats);
  multiply_and_add<<<blocks, kThreads>>>(a, b, scratch, n);
  // The end of a kernel is the barrier between all its blocks.
  add_slots<<<1, kThreads>>>(scratch, result, blocks);
  CUDA_CHECK(cudaGetLastError());
}
// END all
