// 08_scan read each tile twice, because a block could not learn the earlier tiles' sums. Here
// blocks post their sums as they go, and each looks back through those posts while its tile waits
// in registers. The idea is Merrill and Garland's "decoupled look-back".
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

// BEGIN all
enum State { kNothing, kOwnSum, kSumSoFar };

// The state and the sum share one word, so whoever sees the one also sees the other, with no fence.
// Each post has a 32-byte sector to itself: readers of one then do not hold up the next one's
// writer.
struct Post {
  unsigned long long word;
  char padding[24];
};

struct Board {
  unsigned* next_tile;
  volatile Post* posts;  // Volatile, so that each look really reads memory.
};

__device__ void post(Board board, int tile, State state, int sum) {
  board.posts[tile].word =
      static_cast<unsigned long long>(state) << 32 | static_cast<unsigned>(sum);
}

// A warp returns the sum of all earlier tiles. It reads 32 posts at a time, the nearest in lane 0.
__device__ int look_back(Board board, int tile) {
  const int lane = threadIdx.x % 32;
  int before = 0;
  for (int other = tile - 1 - lane;; other -= 32) {
    unsigned long long word = static_cast<unsigned long long>(kSumSoFar) << 32;  // Before tile 0.
    if (other >= 0) {
      do word = board.posts[other].word;
      while (word >> 32 == kNothing);
    }
    // The nearest sum so far includes everything behind it.
    const unsigned complete = __ballot_sync(kAllLanes, word >> 32 == kSumSoFar);
    const bool counts = complete == 0 || lane < __ffs(complete);
    before += __shfl_sync(kAllLanes, warp_scan(counts ? static_cast<int>(word) : 0), 31);
    if (complete != 0) return before;
  }
}

__global__ void scan_tiles(const int* in, int* out, size_t n, Board board) {
  // Tiles go out in the order in which blocks start, so a block waits only for running blocks.
  __shared__ int tile;
  if (threadIdx.x == 0) tile = atomicAdd(board.next_tile, 1);
  __syncthreads();  // All threads need the tile.

  Share share;
  load_share(share, in, n, tile);

  __shared__ int before_tile;
  if (threadIdx.x < 32) {
    if (threadIdx.x == 0) post(board, tile, kOwnSum, share.tile_sum);
    const int before = look_back(board, tile);
    if (threadIdx.x == 0) {
      post(board, tile, kSumSoFar, before + share.tile_sum);
      before_tile = before;
    }
  }
  __syncthreads();  // The other warps wait for the look back.
  scan_and_store(share, out, n, before_tile);
}

void scan_in_one_pass(const int* in, int* out, size_t n, void* scratch) {
  if (n == 0) return;
  const size_t tiles = (n - 1) / kTile + 1;
  auto* posts = static_cast<Post*>(scratch);
  CUDA_CHECK(cudaMemsetAsync(posts, 0, (tiles + 1) * sizeof(Post)));  // One more for the counter.
  scan_tiles<<<tiles, kWarps * 32>>>(in, out, n,
                                     {reinterpret_cast<unsigned*>(posts + tiles), posts});
  CUDA_CHECK(cudaGetLastError());
}
// END all
