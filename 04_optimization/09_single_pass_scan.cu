// This scan reads its input twice: once for the tiles' sums, and once to scan. Read it once.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include "04_optimization.hpp"
#include "quads.cuh"

constexpr int kWarps = 4;
// For each thread. A warp has a stretch of the tile, kQuads rows of 128.
constexpr int kQuads = 16;
constexpr int kTile = kWarps * kQuads * 128;
constexpr unsigned kAllLanes = 0xffffffff;

// A thread's share of a tile.
struct Share {
  size_t first;  // Where its first quad lies.
  int4 quads[kQuads];
  int before_warp;  // The sum of the earlier warps' stretches.
  int tile_sum;
};

// Each lane gets the sum of its own value and all lower lanes'.
__device__ int warp_scan(int value) {
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    const int lower = __shfl_up_sync(kAllLanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += lower;
  }
  return value;
}

__device__ void load_share(Share& share, const int* in, size_t n, size_t tile) {
  __shared__ int warp_sums[kWarps];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  share.first = tile * kTile + warp * kQuads * 128 + lane * 4;
  load_quads(share.quads, in, share.first, n);

  int sum = 0;
#pragma unroll
  for (const int4& quad : share.quads) sum += quad.x + quad.y + quad.z + quad.w;
  sum = warp_scan(sum);
  if (lane == 31) warp_sums[warp] = sum;
  __syncthreads();  // Each warp needs the others' sums.

  share.before_warp = 0;
  share.tile_sum = 0;
  for (int other = 0; other < kWarps; ++other) {
    if (other == warp) share.before_warp = share.tile_sum;
    share.tile_sum += warp_sums[other];
  }
}

__device__ void scan_and_store(const Share& share, int* out, size_t n, int before_tile) {
  int before_row = before_tile + share.before_warp;
#pragma unroll
  for (int row = 0; row < kQuads; ++row) {
    const int4 quad = share.quads[row];
    const int own = quad.x + quad.y + quad.z + quad.w;
    const int end = before_row + warp_scan(own);
    const int x = end - own + quad.x;
    store_quad(make_int4(x, x + quad.y, end - quad.w, end), out, share.first + row * 128, n);
    before_row = __shfl_sync(kAllLanes, end, 31);
  }
}

// TODO: one kernel, in which each block learns the earlier tiles' sums from the other blocks.
__global__ void sum_tiles(const int* in, int* sums, size_t n) {
  Share share;
  load_share(share, in, n, blockIdx.x);
  if (threadIdx.x == 0) sums[blockIdx.x] = share.tile_sum;
}

__global__ void scan_tiles(const int* in, int* out, size_t n, const int* scanned_sums) {
  Share share;
  load_share(share, in, n, blockIdx.x);
  scan_and_store(share, out, n, blockIdx.x == 0 ? 0 : scanned_sums[blockIdx.x - 1]);
}

void scan_in_one_pass(const int* in, int* out, size_t n, void* scratch) {
  if (n == 0) return;
  const size_t tiles = (n - 1) / kTile + 1;
  int* sums = static_cast<int*>(scratch);
  if (tiles > 1) {
    sum_tiles<<<tiles, kWarps * 32>>>(in, sums, n);
    scan_in_one_pass(sums, sums, tiles, sums + (tiles + 3) / 4 * 4);
  }
  scan_tiles<<<tiles, kWarps * 32>>>(in, out, n, sums);
  CUDA_CHECK(cudaGetLastError());
}
