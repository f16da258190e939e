// As in the reduction, a block collects on the chip and reports once. It keeps a copy of the bins
// for each lane: lane i then always uses bank i, so no data can make a warp's lanes collide.
#include <algorithm>

#include "04_optimization.hpp"

// BEGIN all
constexpr int kThreads = 512;
constexpr int kLanes = 32;
// Fewer would not repay clearing and reporting the bins.
constexpr int kLeastBytesPerBlock = 32768;

using Bins = int[kBins][kLanes];

__device__ void count_bytes(Bins& bins, const uint8_t* bytes, size_t n) {
  const int lane = threadIdx.x % kLanes;
  const size_t first = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
#pragma unroll 2
  for (size_t i = first; i < n / 16; i += size_t{gridDim.x} * blockDim.x) {
    const uint4 sixteen = reinterpret_cast<const uint4*>(bytes)[i];
    const unsigned words[] = {sixteen.x, sixteen.y, sixteen.z, sixteen.w};
#pragma unroll
    for (int byte = 0; byte < 16; ++byte) {
      // Still atomic, because the block's other warps have the same lanes.
      atomicAdd(&bins[(words[byte / 4] >> (byte % 4 * 8)) & 0xff][lane], 1);
    }
  }
  if (first < n % 16) atomicAdd(&bins[bytes[n - 1 - first]][lane], 1);
}

__global__ void count(const uint8_t* bytes, int* counts, size_t n) {
  __shared__ Bins bins;
  for (int i = threadIdx.x; i < kBins * kLanes; i += kThreads) bins[i / kLanes][i % kLanes] = 0;
  __syncthreads();  // Any thread may count in a bin that another cleared.
  count_bytes(bins, bytes, n);
  __syncthreads();  // All counting is over before the bins are read.

  for (int bin = threadIdx.x; bin < kBins; bin += kThreads) {
    int total = 0;
    // Each thread starts at another copy, and so in another bank.
    for (int copy = 0; copy < kLanes; ++copy) total += bins[bin][(bin + copy) % kLanes];
    atomicAdd(&counts[bin], total);
  }
}

void histogram(const uint8_t* bytes, int* counts, size_t n) {
  int device = 0;
  int multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const int blocks = std::min<size_t>(n / kLeastBytesPerBlock + 1, 4 * multiprocessors);
  CUDA_CHECK(cudaMemsetAsync(counts, 0, kBins * sizeof(int)));
  count<<<blocks, kThreads>>>(bytes, counts, n);
  CUDA_CHECK(cudaGetLastError());
}
// END all
