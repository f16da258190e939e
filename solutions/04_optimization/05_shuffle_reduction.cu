// The tree spent 8 barriers on 256 values. Here a thread first adds 16 values by itself, a warp
// adds through its registers, and a single barrier joins the warps.
#include "04_optimization.hpp"

// BEGIN all
constexpr int kThreads = 512;
constexpr int kQuadsPerThread = 4;  // Loads that are under way together.
constexpr int kQuadsPerBlock = kThreads * kQuadsPerThread;

// Lane 0 gets the sum of all 32 lanes' values.
__device__ float warp_sum(float value) {
  for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xffffffff, value, half);
  return value;
}

__device__ float thread_sum(const float* in, size_t n) {
  const auto* quads = reinterpret_cast<const float4*>(in);
  float sum = 0;
#pragma unroll
  for (int turn = 0; turn < kQuadsPerThread; ++turn) {
    const size_t i = size_t{blockIdx.x} * kQuadsPerBlock + turn * kThreads + threadIdx.x;
    const float4 quad = i < n / 4 ? quads[i] : make_float4(0, 0, 0, 0);
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  if (blockIdx.x == 0 && threadIdx.x < n % 4) sum += in[n - 1 - threadIdx.x];  // The ragged end.
  return sum;
}

__global__ void add_up(const float* in, float* sum, size_t n) {
  __shared__ float partial[kThreads / 32];
  const int t = threadIdx.x;
  const float of_warp = warp_sum(thread_sum(in, n));
  if (t % 32 == 0) partial[t / 32] = of_warp;
  __syncthreads();  // The first warp reads what the others wrote.

  if (t < 32) {
    const float of_block = warp_sum(t < kThreads / 32 ? partial[t] : 0);
    if (t == 0) atomicAdd(sum, of_block);
  }
}

void sum_by_shuffles(const float* in, float* sum, size_t n) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float)));
  add_up<<<n / 4 / kQuadsPerBlock + 1, kThreads>>>(in, sum, n);
  CUDA_CHECK(cudaGetLastError());
}
// END all
