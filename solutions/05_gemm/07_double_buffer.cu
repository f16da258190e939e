// Loading and computing took turns. Now the next tiles are copied while these are multiplied, and
// the next k's values are read while this k's are used. The copies of B move 16 bytes if its rows
// and its width allow that, and else fall back to 4.
#include <cuda_pipeline.h>

#include "edges.cuh"

constexpr int kTileRows = 128;
constexpr int kTileCols = 128;
constexpr int kDepth = 16;  // Along K.
constexpr int kOwnRows = 8;
constexpr int kOwnCols = 8;
constexpr int kLaneRows = 4;  // A warp's lanes form a grid.
constexpr int kLaneCols = 8;
constexpr int kStages = 2;
constexpr int kThreads = kTileRows / kOwnRows * kTileCols / kOwnCols;

using Sums = float[kOwnRows][kOwnCols];

// A's tile is turned, so that a thread's 8 values for one k lie side by side. The padding spreads
// the turning stores over more banks, and keeps the rows aligned.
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
__device__ void start_copy(float* to, const float* from, bool zeros) {
  if (zeros) {
    for (int i = 0; i < kWidth; ++i) to[i] = 0;
  } else {
    __pipeline_memcpy_async(to, from, kWidth * sizeof(float));
  }
}

// A thread's share of the copying, as pointers that move along K. It needs no guards: rows and
// columns past the edge repeat the last one, and feed only sums that are never stored.
template <int kWidth>
struct Loader {
  // A goes in single floats, since it is turned. A warp takes 8 of each of 4 rows: 32 banks.
  static constexpr int kRowsAtOnce = kThreads / 8;
  static constexpr int kAcross = kTileCols / kWidth < 32 ? kTileCols / kWidth : 32;
  static constexpr int kColsAtOnce = kAcross * kWidth;

  Position in_a{static_cast<int>(threadIdx.x) / 8, static_cast<int>(threadIdx.x) % 8};
  Position in_b{static_cast<int>(threadIdx.x) / kAcross,
                static_cast<int>(threadIdx.x) % kAcross* kWidth};
  const float* a[kTileRows / kRowsAtOnce];
  const float* b[kTileCols / kColsAtOnce];
  ptrdiff_t ldb;

  __device__ Loader(const Gemm<float>& g, Position corner, int first_k) : ldb(g.b.ld) {
#pragma unroll
    for (int i = 0; i < kTileRows / kRowsAtOnce; ++i) {
      a[i] = &g.a(min(corner.row + in_a.row + i * kRowsAtOnce, g.a.rows - 1), first_k + in_a.col);
    }
#pragma unroll
    for (int j = 0; j < kTileCols / kColsAtOnce; ++j) {
      b[j] =
          &g.b(first_k + in_b.row, min(corner.col + in_b.col + j * kColsAtOnce, g.b.cols - kWidth));
    }
  }

  // The first `padding` values of k become zeros.
  __device__ void load_tiles(Tiles& tiles, int padding = 0) {
#pragma unroll
    for (int i = 0; i < kTileRows / kRowsAtOnce; ++i) {
#pragma unroll
      for (int k = 0; k < kDepth; k += 8) {
        start_copy<1>(&tiles.a[in_a.col + k][in_a.row + i * kRowsAtOnce], a[i] + k,
                      padding > 0 && in_a.col + k < padding);
      }
      a[i] += kDepth;
    }
#pragma unroll
    for (int j = 0; j < kTileCols / kColsAtOnce; ++j) {
#pragma unroll
      for (int k = 0; k < kDepth; k += kThreads / kAcross) {
        start_copy<kWidth>(&tiles.b[in_b.row + k][in_b.col + j * kColsAtOnce], b[j] + k * ldb,
                           padding > 0 && in_b.row + k < padding);
      }
      b[j] += kDepth * ldb;
    }
  }
};

// Where this thread's first 4 x 4 elements lie in the tile of C. Its other groups follow after all
// the other lanes' groups.
__device__ Position own_position() {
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

__device__ void read_operands(Operands& to, const Tiles& tiles, int k, Position own) {
#pragma unroll
  for (int i = 0; i < kOwnRows; i += 4) unpack_four(&to.a[i], &tiles.a[k][own.row + i * kLaneRows]);
#pragma unroll
  for (int j = 0; j < kOwnCols; j += 4) unpack_four(&to.b[j], &tiles.b[k][own.col + j * kLaneCols]);
}

// Every other row runs backward, so each multiply-add shares an operand with the one before, which
// the hardware then need not fetch from the registers again.
__device__ void multiply_operands(Sums& sums, const Operands& operands) {
#pragma unroll
  for (int i = 0; i < kOwnRows; ++i) {
#pragma unroll
    for (int turn = 0; turn < kOwnCols; ++turn) {
      const int j = i % 2 == 1 ? turn : kOwnCols - 1 - turn;
      sums[i][j] += operands.a[i] * operands.b[j];
    }
  }
}

__device__ void store_results(const Gemm<float>& g, int row, int col, const Sums& sums) {
#pragma unroll
  for (int i = 0; i < kOwnRows; ++i) {
    const int own_row = row + i / 4 * 4 * kLaneRows + i % 4;
#pragma unroll
    for (int j = 0; j < kOwnCols; j += 4) store_four(g, own_row, col + j * kLaneCols, &sums[i][j]);
  }
}

// Each thread waits for its own copies into the next stage, and the barrier joins them. It also
// shows that all have finished reading the current stage, which can then be refilled.
__device__ void wait_for_next_stage() {
  __pipeline_wait_prior(kStages - 2);
  __syncthreads();
}

template <int kWidth>
__global__ void __launch_bounds__(kThreads, 2) multiply(Gemm<float> g) {
  __shared__ Tiles stages[kStages];
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const Position own = own_position();
  Sums sums = {};

  // Only the first tile is ragged: it begins before k = 0.
  const int steps = max(pieces(g.a.cols, kDepth), 1);
  const int padding = steps * kDepth - g.a.cols;
  Loader<kWidth> loader(g, corner, -padding);
#pragma unroll
  for (int stage = 0; stage < kStages - 1; ++stage) {
    if (stage < steps) loader.load_tiles(stages[stage], stage == 0 ? padding : 0);
    __pipeline_commit();
  }

  Operands operands[2];
  wait_for_next_stage();
  read_operands(operands[0], stages[0], 0, own);
  int current = 0;
  int spare = kStages - 1;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    if (step + kStages - 1 < steps) loader.load_tiles(stages[spare]);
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
  store_results(g, corner.row + own.row, corner.col + own.col, sums);
}

void gemm_double_buffer(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  const auto kernel = has_aligned_rows(g.b) && g.b.cols % 4 == 0 ? multiply<4> : multiply<1>;
  if (tiles > 0) kernel<<<tiles, kThreads>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
