// Every access here moves one float. Move four.
// The lesson is in README.md, and the contract in 05_gemm.hpp.
#include "edges.cuh"

constexpr int kTileRows = 128;
constexpr int kTileCols = 128;
constexpr int kDepth = 16;  // Along K.
constexpr int kOwnRows = 8;
constexpr int kOwnCols = 8;
constexpr int kThreads = kTileRows / kOwnRows * kTileCols / kOwnCols;

using Sums = float[kOwnRows][kOwnCols];

struct alignas(16) Tiles {
  float a[kTileRows][kDepth];
  float b[kDepth][kTileCols];
};

__device__ void load_tiles(Tiles& tiles, const Gemm<float>& g, Position corner, int first_k) {
#pragma unroll
  for (int turn = 0; turn < kTileRows * kDepth / kThreads; ++turn) {
    const unsigned i = turn * kThreads + threadIdx.x;
    const int row = i / kDepth;
    const int k = i % kDepth;
    tiles.a[row][k] = load_or_zero(g.a, corner.row + row, first_k + k);
  }
#pragma unroll
  for (int turn = 0; turn < kDepth * kTileCols / kThreads; ++turn) {
    const unsigned i = turn * kThreads + threadIdx.x;
    const int k = i / kTileCols;
    const int col = i % kTileCols;
    tiles.b[k][col] = load_or_zero(g.b, first_k + k, corner.col + col);
  }
}

// Where this thread's first element lies in the tile of C.
__device__ Position own_position() {
  constexpr int kAcross = kTileCols / kOwnCols;
  const int thread = threadIdx.x;
  return {thread / kAcross * kOwnRows, thread % kAcross * kOwnCols};
}

// An array stays in registers only if all its indices are constants, so every loop is unrolled.
__device__ void multiply_tiles(Sums& sums, const Tiles& tiles, Position own) {
#pragma unroll
  for (int k = 0; k < kDepth; ++k) {
    float a[kOwnRows];
    float b[kOwnCols];
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) a[i] = tiles.a[own.row + i][k];
#pragma unroll
    for (int j = 0; j < kOwnCols; ++j) b[j] = tiles.b[k][own.col + j];
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
      for (int j = 0; j < kOwnCols; ++j) sums[i][j] += a[i] * b[j];
    }
  }
}

__device__ void store_results(const Gemm<float>& g, int row, int col, const Sums& sums) {
#pragma unroll
  for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
    for (int j = 0; j < kOwnCols; ++j) store_result(g, row + i, col + j, sums[i][j]);
  }
}

__global__ void __launch_bounds__(kThreads) multiply(Gemm<float> g) {
  __shared__ Tiles tiles;
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const Position own = own_position();
  Sums sums = {};

  for (int first_k = 0; first_k < g.a.cols; first_k += kDepth) {
    load_tiles(tiles, g, corner, first_k);
    __syncthreads();  // Each thread uses what others loaded.
    multiply_tiles(sums, tiles, own);
    __syncthreads();  // Nobody overwrites a tile that another still reads.
  }
  store_results(g, corner.row + own.row, corner.col + own.col, sums);
}

void gemm_wide_accesses(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, kThreads>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
