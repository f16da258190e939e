/// @file
/// The reduction of 05_shuffle_reduction for any operation, for the exercises after it.
#pragma once

#include <cuda_runtime.h>

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};

struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

/// All 32 lanes call this, and each gets the result.
template <typename Combine>
__device__ float warp_reduce(float value, Combine combine) {
  for (int distance = 16; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  }
  return value;
}

/// All threads of a one-dimensional block of whole warps call this, and each gets the result. The
/// order of operations is always the same. Combining with `neutral` must change nothing.
template <typename Combine>
__device__ float block_reduce(float value, Combine combine, float neutral) {
  __shared__ float of_warp[32];
  const unsigned lane = threadIdx.x % 32;
  value = warp_reduce(value, combine);
  if (lane == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();  // Each warp reads what the others wrote.
  value = lane < blockDim.x / 32 ? of_warp[lane] : neutral;
  __syncthreads();  // The next call overwrites the array.
  return warp_reduce(value, combine);
}
