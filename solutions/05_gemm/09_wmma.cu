// Tensor cores take the place of the register tiles: a warp multiplies 16 x 16 fragments with one
// call. They are so fast that feeding them is the whole task, so the double buffer stays. Its
// copies need rows aligned to 16 bytes, and fall back to single elements otherwise.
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

// BEGIN math
using Sums = wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float>[kFragments][kFragments];

__device__ void clear(Sums& sums) {
#pragma unroll
  for (int i = 0; i < kFragments * kFragments; ++i)
    wmma::fill_fragment(sums[i / kFragments][i % kFragments], 0.0f);
}

// As with register tiles, 4 + 4 loads feed 4 x 4 products.
__device__ void multiply_tiles(Sums& sums, const Tiles& tiles, Position own) {
#pragma unroll
  for (int k = 0; k < kDepth; k += kSide) {
    wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, __half, wmma::row_major> a[kFragments];
    wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, __half, wmma::row_major> b[kFragments];
#pragma unroll
    for (int i = 0; i < kFragments; ++i) {
      wmma::load_matrix_sync(a[i], &tiles.a[own.row + i * kSide][k], kDepth + kPadding);
      wmma::load_matrix_sync(b[i], &tiles.b[k][own.col + i * kSide], kTileCols + kPadding);
    }
#pragma unroll
    for (int i = 0; i < kFragments; ++i) {
#pragma unroll
      for (int j = 0; j < kFragments; ++j) wmma::mma_sync(sums[i][j], a[i], b[j], sums[i][j]);
    }
  }
}

// Which lane holds which element is not specified, so each fragment goes through shared memory,
// where the edges can be minded.
__device__ void store_results(const Gemm<__half>& g, int row, int col, const Sums& sums) {
  __shared__ __align__(32) float squares[kThreads / 32][kSide * kSide];
  float* square = squares[threadIdx.x / 32];
#pragma unroll
  for (int f = 0; f < kFragments * kFragments; ++f) {
    const Position at{f / kFragments, f % kFragments};
    wmma::store_matrix_sync(square, sums[at.row][at.col], kSide, wmma::mem_row_major);
    __syncwarp();  // Each lane reads what others wrote.
    for (int i = threadIdx.x % 32 * 4; i < kSide * kSide; i += 32 * 4) {
      store_four(g, row + at.row * kSide + i / kSide, col + at.col * kSide + i % kSide, &square[i]);
    }
    __syncwarp();  // The next fragment overwrites the square.
  }
}
// END math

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
