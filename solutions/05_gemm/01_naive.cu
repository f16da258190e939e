// A thread for each element of C, which takes the dot product of a row of A and a column of B.
#include "edges.cuh"

constexpr int kTileRows = 32;
constexpr int kTileCols = 32;

__global__ void multiply(Gemm<float> g) {
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const int row = corner.row + threadIdx.x;
  const int col = corner.col + threadIdx.y;
  // BEGIN body
  if (row >= g.c.rows || col >= g.c.cols) return;

  float sum = 0;
  for (int k = 0; k < g.a.cols; ++k) sum += g.a(row, k) * g.b(k, col);
  // 0 * NaN is NaN, so a beta of 0 must keep C out of the sum altogether.
  g.c(row, col) = g.alpha * sum + (g.beta == 0 ? 0 : g.beta * g.c(row, col));
  // END body
}

void gemm_naive(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, dim3(kTileRows, kTileCols)>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
