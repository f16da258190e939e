// Until now each element was read once. Here 17 outputs need it, so a block fetches its stretch of
// the input into shared memory once, and its threads read from there.
#include "02_memory.hpp"

constexpr int kThreads = 256;

// BEGIN all
// Several outputs per thread keep more loads under way, and make the halo a smaller share.
constexpr int kTile = 4 * kThreads;

__global__ void sum_windows(const float* in, float* out, int n) {
  // The outputs at the tile's edges also need kRadius inputs beyond it: the halo.
  __shared__ float tile[kRadius + kTile + kRadius];
  const int start = blockIdx.x * kTile;

  // No thread returns early: even one without an output has a part of the tile to fill.
#pragma unroll
  for (int first = 0; first < kTile + 2 * kRadius; first += kThreads) {
    const int slot = first + threadIdx.x;
    const int i = start - kRadius + slot;
    if (slot < kTile + 2 * kRadius) tile[slot] = i >= 0 && i < n ? in[i] : 0.0f;
  }
  __syncthreads();  // Each thread reads slots that other warps filled.

  for (int slot = threadIdx.x; slot < kTile && start + slot < n; slot += kThreads) {
    float sum = 0;
    for (int k = 0; k <= 2 * kRadius; ++k) sum += tile[slot + k];
    out[start + slot] = sum;
  }
}

void window_sums(const float* in, float* out, int n) {
  if (n == 0) return;
  sum_windows<<<(n - 1) / kTile + 1, kThreads>>>(in, out, n);
  CUDA_CHECK(cudaGetLastError());
}
// END all
