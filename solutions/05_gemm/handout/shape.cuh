/// @file
/// A GEMM with its sizes as template parameters, and with the loading of B and the storing of C
/// open to replacement. 08_dispatch and chapter 06 build on it. It has the interface of the full
/// workbook's, but none of the speed of the ladder's later steps.
#pragma once

#include <cuda_pipeline.h>

#include "edges.cuh"

template <int kTileRows, int kTileCols, int kOwnRows, int kOwnCols, int kStages>
struct Shape {
  static constexpr int kRows = kTileRows;
  static constexpr int kCols = kTileCols;
  static constexpr int kDepth = 16;  // Along K.
  static constexpr int kDown = kTileRows / kOwnRows;
  static constexpr int kAcross = kTileCols / kOwnCols;
  static constexpr int kThreads = kDown * kAcross;
  static constexpr int kLeastBlocks = 1;  // For each multiprocessor.
  static_assert(kOwnRows % 4 == 0 && kOwnCols % 4 == 0, "a thread has groups of 4 x 4");
  static_assert(kTileRows % (4 * kOwnRows) == 0 && kTileCols % (8 * kOwnCols) == 0,
                "a tile is made of whole warps' tiles");
  static_assert(kTileRows % (kThreads / 8) == 0 && kStages >= 2);

  using Sums = float[kOwnRows][kOwnCols];

  struct alignas(16) Tiles {
    float a[kTileRows * kDepth];
    float b[kDepth][kTileCols];
  };

  // Copies kWidth floats, or fills in zeros.
  template <int kWidth>
  static __device__ void start_copy(float* to, const float* from, bool zeros) {
    for (int i = 0; i < kWidth; ++i) to[i] = zeros ? 0 : from[i];
  }

  // Only the first tile is ragged: it begins `padding` places before k = 0, and those become zeros.
  static __device__ int steps_for(int depth) { return max(pieces(depth, kDepth), 1); }
  static __device__ int padding_for(int depth) { return steps_for(depth) * kDepth - depth; }

  static __device__ float element(Matrix<const float> m, int row, int col) {
    return row < 0 || col < 0 ? 0 : load_or_zero(m, row, col);
  }

  template <int kWidth>
  struct BLoader {
    __device__ BLoader(Matrix<const float> b, int first_col)
        : b(b), next{-padding_for(b.rows), first_col} {}

    __device__ void load(Tiles& tiles, int /*padding*/) {
      for (int n = threadIdx.x; n < kDepth * kCols; n += kThreads) {
        tiles.b[n / kCols][n % kCols] = element(b, next.row + n / kCols, next.col + n % kCols);
      }
      next.row += kDepth;
    }

    Matrix<const float> b;
    Position next;
  };

  // Where this thread's sum (i, j) lies in the tile of C.
  static __device__ Position place_of(int i, int j) {
    const int thread = threadIdx.x;
    const int group = thread % 8 + thread / (8 * kDown) * 8;
    return {thread / 8 % kDown + i * kDown, 4 * (group + j / 4 * kAcross) + j % 4};
  }

  // Calls `store(row, col, sums)` for each of the thread's groups of four sums in a row.
  template <typename Store>
  static __device__ void store_results(Position corner, const Sums& sums, Store store) {
    for (int n = 0; n < kOwnRows * kOwnCols; n += 4) {
      const Position at = place_of(n / kOwnCols, n % kOwnCols);
      store(corner.row + at.row, corner.col + at.col, &sums[n / kOwnCols][n % kOwnCols]);
    }
  }

  // Adds the product of a band of A and whatever `b_loader` delivers to `sums`.
  template <typename Loader>
  static __device__ void accumulate(Sums& sums, Matrix<const float> a, int first_row,
                                    Loader b_loader) {
    __shared__ Tiles held;
    for (int start = -padding_for(a.cols); start < a.cols; start += kDepth) {
      for (int n = threadIdx.x; n < kDepth * kRows; n += kThreads) {
        held.a[n] = element(a, first_row + n % kRows, start + n / kRows);
      }
      b_loader.load(held, max(-start, 0));
      __pipeline_commit();
      __pipeline_wait_prior(0);
      __syncthreads();  // Each thread uses what others have loaded.
      for (int n = 0; n < kOwnRows * kOwnCols * kDepth; ++n) {
        const int i = n / kDepth / kOwnCols;
        const int j = n / kDepth % kOwnCols;
        const Position at = place_of(i, j);
        const int k = n % kDepth;
        sums[i][j] += held.a[k * kRows + at.row] * held.b[k][at.col];
      }
      __syncthreads();  // The next turn overwrites it.
    }
  }

  template <int kWidth>
  static __device__ void multiply_tile(const Gemm<float>& g) {
    const Position corner = tile_corner(g.c, kTileRows, kTileCols);
    Sums sums = {};
    accumulate(sums, g.a, corner.row, BLoader<kWidth>(g.b, corner.col));
    store_results(corner, sums,
                  [&](int row, int col, const float* four) { store_four(g, row, col, four); });
  }

  static unsigned tiles_of(Matrix<float> c) { return tile_count(c, kTileRows, kTileCols); }
};

template <typename S, int kWidth>
__global__ void __launch_bounds__(S::kThreads, S::kLeastBlocks) multiply_with(Gemm<float> g) {
  S::template multiply_tile<kWidth>(g);
}

/// Whether B can be copied 16 bytes at a time.
inline bool copies_widely(Matrix<const float> b) { return has_aligned_rows(b) && b.cols % 4 == 0; }

template <typename S>
void gemm_with(Gemm<float> g) {
  const unsigned tiles = S::tiles_of(g.c);
  if (tiles > 0) multiply_with<S, 1><<<tiles, S::kThreads>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
