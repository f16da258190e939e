// Let each thread compute one element of C.
// The lesson is in README.md, and the contract in 05_gemm.hpp.
#include "edges.cuh"

constexpr int kTileRows = 32;
constexpr int kTileCols = 32;

__global__ void multiply(Gemm<float> g) {
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const int row = corner.row + threadIdx.x;
  const int col = corner.col + threadIdx.y;
  // TODO
}

void gemm_naive(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, dim3(kTileRows, kTileCols)>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
