// Each multiply-add here takes two loads from global memory. Share them within the block.
// The lesson is in README.md, and the contract in 05_gemm.hpp.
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

void gemm_shared_tiles(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, dim3(kTileCols, kTileRows)>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
