// Neighboring lanes now take neighboring columns, not rows. A warp then reads one element of A,
// which all its lanes share, and 32 elements of B that lie side by side.
#include "edges.cuh"

constexpr int kTileRows = 32;
constexpr int kTileCols = 32;

__global__ void multiply(Gemm<float> g) {
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const int row = corner.row + threadIdx.y;
  const int col = corner.col + threadIdx.x;
  if (row >= g.c.rows || col >= g.c.cols) return;

  float sum = 0;
  for (int k = 0; k < g.a.cols; ++k) sum += g.a(row, k) * g.b(k, col);
  store_result(g, row, col, sum);
}

void gemm_coalesced(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, dim3(kTileCols, kTileRows)>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
