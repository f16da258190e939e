/// @file
/// What every step needs to be right on any shape: covering C with tiles, and minding the edges.
#pragma once

#include <cstdint>

#include "05_gemm.hpp"

__host__ __device__ constexpr int pieces(int length, int piece) {
  return (length + piece - 1) / piece;
}

/// The blocks that cover `c`. The grid is one-dimensional, because a grid's y ends at 65,535.
inline unsigned tile_count(Matrix<float> c, int tile_rows, int tile_cols) {
  return static_cast<unsigned>(pieces(c.rows, tile_rows)) * pieces(c.cols, tile_cols);
}

inline int multiprocessor_count() {
  int device = 0;
  int count = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
  return count;
}

struct Position {
  int row;
  int col;
};

/// Where this block's tile begins.
inline __device__ Position tile_corner(Matrix<float> c, int tile_rows, int tile_cols) {
  const unsigned across = pieces(c.cols, tile_cols);
  return {static_cast<int>(blockIdx.x / across * tile_rows),
          static_cast<int>(blockIdx.x % across * tile_cols)};
}

/// Whether every row starts at a multiple of 16 bytes.
template <typename T>
__host__ __device__ bool has_aligned_rows(Matrix<T> m) {
  return reinterpret_cast<uintptr_t>(m.data) % 16 == 0 && m.ld % (16 / sizeof(T)) == 0;
}

/// Zeros around A and B add nothing to the product, so a ragged tile is just padded with them.
template <typename T>
__device__ T load_or_zero(Matrix<const T> m, int row, int col) {
  return row < m.rows && col < m.cols ? m(row, col) : T(0.0f);
}

/// Finishes one element of C, if there is one at this position.
template <typename T>
__device__ void store_result(const Gemm<T>& g, int row, int col, float sum) {
  if (row >= g.c.rows || col >= g.c.cols) return;
  g.c(row, col) = g.alpha * sum + (g.beta == 0 ? 0 : g.beta * g.c(row, col));
}

/// load_or_zero for four neighbors, from a column that is a multiple of 4. It is one 16-byte load
/// if the rows are aligned and all four exist, and else falls back to four.
inline __device__ float4 load_four(Matrix<const float> m, int row, int col) {
  if (has_aligned_rows(m) && row < m.rows && col + 4 <= m.cols) {
    return *reinterpret_cast<const float4*>(&m(row, col));
  }
  return make_float4(load_or_zero(m, row, col), load_or_zero(m, row, col + 1),
                     load_or_zero(m, row, col + 2), load_or_zero(m, row, col + 3));
}

/// store_result for four neighbors, in the same way.
template <typename T>
__device__ void store_four(const Gemm<T>& g, int row, int col, const float* sums) {
  if (has_aligned_rows(g.c) && row < g.c.rows && col + 4 <= g.c.cols) {
    auto& out = reinterpret_cast<float4&>(g.c(row, col));
    const float4 old = g.beta == 0 ? make_float4(0, 0, 0, 0) : out;
    out = make_float4(g.alpha * sums[0] + g.beta * old.x, g.alpha * sums[1] + g.beta * old.y,
                      g.alpha * sums[2] + g.beta * old.z, g.alpha * sums[3] + g.beta * old.w);
    return;
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) store_result(g, row, col + i, sums[i]);
}

/// Copies four floats into registers with one load. `from` is aligned to 16 bytes.
inline __device__ void unpack_four(float* to, const float* from) {
  const float4 four = *reinterpret_cast<const float4*>(from);
  to[0] = four.x;
  to[1] = four.y;
  to[2] = four.z;
  to[3] = four.w;
}
