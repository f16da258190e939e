/// @file
/// The solution of 07_double_buffer, with its sizes as template parameters, and with the loading of
/// B and the storing of C open to replacement. 08_dispatch and chapter 06 build on it.
#pragma once

#include <cuda_pipeline.h>

#include "edges.cuh"

template <int kTileRows, int kTileCols, int kOwnRows, int kOwnCols, int kStages>
struct Shape {
  static constexpr int kRows = kTileRows;
  static constexpr int kCols = kTileCols;
  static constexpr int kDepth = 16;    // Along K.
  static constexpr int kLaneRows = 4;  // A warp's lanes form a grid.
  static constexpr int kLaneCols = 8;
  static constexpr int kThreads = kTileRows / kOwnRows * kTileCols / kOwnCols;
  static constexpr int kLeastBlocks = kThreads > 128 ? 2 : 3;  // For each multiprocessor.
  static_assert(kOwnRows % 4 == 0 && kOwnCols % 4 == 0, "a thread has groups of 4 x 4");
  static_assert(kTileRows % (kLaneRows * kOwnRows) == 0 && kTileCols % (kLaneCols * kOwnCols) == 0,
                "a tile is made of whole warps' tiles");
  static_assert(kTileRows % (kThreads / 8) == 0 && kStages >= 2);

  using Sums = float[kOwnRows][kOwnCols];

  // A's tile is turned, so that a thread reads its values for one k four at a time. The padding
  // spreads the turning stores over more banks, and keeps the rows aligned.
  struct alignas(16) Tiles {
    float a[kDepth][kTileRows + 4];
    float b[kDepth][kTileCols];
  };

  struct Operands {
    float a[kOwnRows];
    float b[kOwnCols];
  };

  // Copies kWidth floats without passing them through registers, or fills in zeros.
  template <int kWidth>
  static __device__ void start_copy(float* to, const float* from, bool zeros) {
    if (zeros) {
      for (int i = 0; i < kWidth; ++i) to[i] = 0;
    } else {
      __pipeline_memcpy_async(to, from, kWidth * sizeof(float));
    }
  }

  // A loader is a thread's share of the copying, as pointers that move along K. It needs no guards:
  // rows and columns past the edge repeat the last one, and feed only sums that are never stored.
  // Only the first tile is ragged: it begins `padding` places before k = 0, and those become zeros.
  static __device__ int steps_for(int depth) { return max(pieces(depth, kDepth), 1); }
  static __device__ int padding_for(int depth) { return steps_for(depth) * kDepth - depth; }

  // A goes in single floats, since it is turned. A warp takes 8 of each of 4 rows: 32 banks.
  struct ALoader {
    static constexpr int kRowsAtOnce = kThreads / 8;

    Position own{static_cast<int>(threadIdx.x) / 8, static_cast<int>(threadIdx.x) % 8};
    const float* sources[kTileRows / kRowsAtOnce];

    __device__ ALoader(Matrix<const float> a, int first_row) {
#pragma unroll
      for (int i = 0; i < kTileRows / kRowsAtOnce; ++i) {
        sources[i] = &a(min(first_row + own.row + i * kRowsAtOnce, a.rows - 1),
                        own.col - padding_for(a.cols));
      }
    }

    __device__ void load(Tiles& tiles, int padding) {
#pragma unroll
      for (int i = 0; i < kTileRows / kRowsAtOnce; ++i) {
#pragma unroll
        for (int k = 0; k < kDepth; k += 8) {
          start_copy<1>(&tiles.a[own.col + k][own.row + i * kRowsAtOnce], sources[i] + k,
                        padding > 0 && own.col + k < padding);
        }
        sources[i] += kDepth;
      }
    }
  };

  template <int kWidth>
  struct BLoader {
    static constexpr int kAcross = kTileCols / kWidth < 32 ? kTileCols / kWidth : 32;
    static constexpr int kColsAtOnce = kAcross * kWidth;

    Position own{static_cast<int>(threadIdx.x) / kAcross,
                 static_cast<int>(threadIdx.x) % kAcross* kWidth};
    const float* sources[kTileCols / kColsAtOnce];
    ptrdiff_t ld;

    __device__ BLoader(Matrix<const float> b, int first_col) : ld(b.ld) {
#pragma unroll
      for (int j = 0; j < kTileCols / kColsAtOnce; ++j) {
        sources[j] = &b(own.row - padding_for(b.rows),
                        min(first_col + own.col + j * kColsAtOnce, b.cols - kWidth));
      }
    }

    __device__ void load(Tiles& tiles, int padding) {
#pragma unroll
      for (int j = 0; j < kTileCols / kColsAtOnce; ++j) {
#pragma unroll
        for (int k = 0; k < kDepth; k += kThreads / kAcross) {
          start_copy<kWidth>(&tiles.b[own.row + k][own.col + j * kColsAtOnce], sources[j] + k * ld,
                             padding > 0 && own.row + k < padding);
        }
        sources[j] += kDepth * ld;
      }
    }
  };

  // Where this thread's first 4 x 4 elements lie in the tile of C. Its other groups follow after
  // all the other lanes' groups.
  static __device__ Position own_position() {
    constexpr int kWarpRows = kLaneRows * kOwnRows;
    constexpr int kWarpCols = kLaneCols * kOwnCols;
    constexpr int kAcross = kTileCols / kWarpCols;
    const int warp = threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    // Four lanes in a row form a 2 x 2 square. They then share their addresses in pairs, in both A
    // and B, and shared memory serves such a 16-byte load in two passes instead of four.
    const int lane_row = lane / 2 % kLaneRows;
    const int lane_col = lane / 2 / kLaneRows * 2 + lane % 2;
    return {warp / kAcross * kWarpRows + 4 * lane_row, warp % kAcross * kWarpCols + 4 * lane_col};
  }

  static __device__ void read_operands(Operands& to, const Tiles& tiles, int k, Position own) {
#pragma unroll
    for (int i = 0; i < kOwnRows; i += 4)
      unpack_four(&to.a[i], &tiles.a[k][own.row + i * kLaneRows]);
#pragma unroll
    for (int j = 0; j < kOwnCols; j += 4)
      unpack_four(&to.b[j], &tiles.b[k][own.col + j * kLaneCols]);
  }

  // Every other row runs backward, so each multiply-add shares an operand with the one before,
  // which the hardware then need not fetch from the registers again.
  static __device__ void multiply_operands(Sums& sums, const Operands& operands) {
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
      for (int turn = 0; turn < kOwnCols; ++turn) {
        const int j = i % 2 == 1 ? turn : kOwnCols - 1 - turn;
        sums[i][j] += operands.a[i] * operands.b[j];
      }
    }
  }

  // Calls `store(row, col, sums)` for each of the thread's groups of four sums in a row.
  template <typename Store>
  static __device__ void store_results(Position corner, const Sums& sums, Store store) {
    const Position own = own_position();
#pragma unroll
    for (int i = 0; i < kOwnRows; ++i) {
      const int row = corner.row + own.row + i / 4 * 4 * kLaneRows + i % 4;
#pragma unroll
      for (int j = 0; j < kOwnCols; j += 4)
        store(row, corner.col + own.col + j * kLaneCols, &sums[i][j]);
    }
  }

  // Each thread waits for its own copies into the next stage, and the barrier joins them. It also
  // shows that all have finished reading the current stage, which can then be refilled.
  static __device__ void wait_for_next_stage() {
    __pipeline_wait_prior(kStages - 2);
    __syncthreads();
  }

  // Adds the product of a band of A and whatever `b_loader` delivers to `sums`.
  template <typename Loader>
  static __device__ void accumulate(Sums& sums, Matrix<const float> a, int first_row,
                                    Loader b_loader) {
    __shared__ Tiles stages[kStages];
    const Position own = own_position();
    const int steps = steps_for(a.cols);
    ALoader a_loader(a, first_row);
    const auto load_tiles = [&](Tiles& tiles, int padding) {
      a_loader.load(tiles, padding);
      b_loader.load(tiles, padding);
    };
#pragma unroll
    for (int stage = 0; stage < kStages - 1; ++stage) {
      if (stage < steps) load_tiles(stages[stage], stage == 0 ? padding_for(a.cols) : 0);
      __pipeline_commit();
    }

    Operands operands[2];
    wait_for_next_stage();
    read_operands(operands[0], stages[0], 0, own);
    int current = 0;
    int spare = kStages - 1;
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      if (step + kStages - 1 < steps) load_tiles(stages[spare], 0);
      __pipeline_commit();  // Even if empty: the wait counts batches.
#pragma unroll
      for (int k = 0; k < kDepth; ++k) {
        if (k == kDepth - 1) {  // Its operands are in registers already.
          wait_for_next_stage();
          spare = current;
          if (step + 1 < steps) current = current + 1 == kStages ? 0 : current + 1;
        }
        read_operands(operands[(k + 1) % 2], stages[current], (k + 1) % kDepth, own);
        multiply_operands(sums, operands[k % 2]);
      }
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
  const auto kernel = copies_widely(g.b) ? multiply_with<S, 4> : multiply_with<S, 1>;
  if (tiles > 0) kernel<<<tiles, S::kThreads>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
