// The loads are ready for tensor cores, but the arithmetic is still done float by float.
// The lesson is in README.md, and the contract in 05_gemm.hpp.
#include <cuda_pipeline.h>
#include <mma.h>

#include "edges.cuh"

namespace wmma = nvcuda::wmma;

constexpr int kTileRows = 128;
constexpr int kTileCols = 128;
constexpr int kDepth = 32;     // Along K.
constexpr int kSide = 16;      // Of a fragment.
constexpr int kWarpSide = 64;  // The block's four warps form a 2 x 2 square.
constexpr int kFragments = kWarpSide / kSide;
constexpr int kThreads = 128;
// Moves each row on by 16 bytes, and so a fragment's rows to other banks.
constexpr int kPadding = 8;

struct alignas(32) Tiles {
  __half a[kTileRows][kDepth + kPadding];
  __half b[kDepth][kTileCols + kPadding];
};

template <int kRows, int kPitch>
__device__ void load_tile(__half (&tile)[kRows][kPitch], Matrix<const __half> from,
                          Position corner) {
  constexpr int kCols = kPitch - kPadding;
  const bool whole =
      has_aligned_rows(from) && corner.row + kRows <= from.rows && corner.col + kCols <= from.cols;
  if (whole) {
#pragma unroll
    for (int turn = 0; turn < kRows * kCols / kThreads; turn += 8) {
      const unsigned i = turn * kThreads + 8 * threadIdx.x;
      __pipeline_memcpy_async(&tile[i / kCols][i % kCols],
                              &from(corner.row + i / kCols, corner.col + i % kCols), 16);
    }
  } else {
    for (int i = threadIdx.x; i < kRows * kCols; i += kThreads) {
      tile[i / kCols][i % kCols] =
          load_or_zero(from, corner.row + i / kCols, corner.col + i % kCols);
    }
  }
}

__device__ void load_tiles(Tiles& tiles, const Gemm<__half>& g, Position corner, int first_k) {
  load_tile(tiles.a, g.a, {corner.row, first_k});
  load_tile(tiles.b, g.b, {first_k, corner.col});
  __pipeline_commit();
}

// TODO: make these fragments. For now, a lane has two columns of its warp's part.
using Sums = float[kWarpSide][2];

__device__ void clear(Sums& sums) {
  for (auto& row : sums) row[0] = row[1] = 0;
}

__device__ void multiply_tiles(Sums& sums, const Tiles& tiles, Position own) {
  const int col = own.col + threadIdx.x % 32;
  for (int k = 0; k < kDepth; ++k) {
    const float left = tiles.b[k][col];
    const float right = tiles.b[k][col + 32];
    for (int i = 0; i < kWarpSide; ++i) {
      const float a = tiles.a[own.row + i][k];
      sums[i][0] += a * left;
      sums[i][1] += a * right;
    }
  }
}

__device__ void store_results(const Gemm<__half>& g, int row, int col, const Sums& sums) {
  for (int i = 0; i < kWarpSide; ++i) {
    store_result(g, row + i, col + threadIdx.x % 32, sums[i][0]);
    store_result(g, row + i, col + threadIdx.x % 32 + 32, sums[i][1]);
  }
}

__global__ void __launch_bounds__(kThreads, 2) multiply(Gemm<__half> g) {
  __shared__ Tiles stages[2];
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const int warp = threadIdx.x / 32;
  const Position own{warp / 2 * kWarpSide, warp % 2 * kWarpSide};  // Of the warp's part.
  Sums sums;
  clear(sums);

  const int steps = pieces(g.a.cols, kDepth);
  load_tiles(stages[0], g, corner, 0);
  for (int step = 0; step < steps; ++step) {
    __pipeline_wait_prior(0);
    __syncthreads();  // This stage is complete, and nobody reads the other any more.
    if (step + 1 < steps) load_tiles(stages[(step + 1) % 2], g, corner, (step + 1) * kDepth);
    multiply_tiles(sums, stages[step % 2], own);
  }
  store_results(g, corner.row + own.row, corner.col + own.col, sums);
}

void gemm_wmma(Gemm<__half> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, kThreads>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
