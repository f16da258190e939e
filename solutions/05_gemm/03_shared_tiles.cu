// All threads in a row of the block need the same row of A, and likewise for columns and B. So the
// block walks along K in tiles, and loads each element of a tile once for 32 uses.
#include "edges.cuh"

constexpr int kTileRows = 32;
constexpr int kTileCols = 32;
constexpr int kDepth = 32;  // Along K.
constexpr int kThreads = kTileRows * kTileCols;

struct alignas(16) Tiles {
  float a[kTileRows][kDepth];
  float b[kDepth][kTileCols];
};

__device__ void load_tiles(Tiles& tiles, const Gemm<float>& g, Position corner, int first_k) {
  static_assert(kTileRows == kDepth && kTileCols == kDepth,
                "each thread loads one element of each");
  const int row = threadIdx.x / kDepth;
  const int col = threadIdx.x % kDepth;
  tiles.a[row][col] = load_or_zero(g.a, corner.row + row, first_k + col);
  tiles.b[row][col] = load_or_zero(g.b, first_k + row, corner.col + col);
}

// Where this thread's element lies in the tile of C.
__device__ Position own_position() {
  const int thread = threadIdx.x;
  return {thread / kTileCols, thread % kTileCols};
}

__device__ void multiply_tiles(float& sum, const Tiles& tiles, Position own) {
#pragma unroll
  for (int k = 0; k < kDepth; ++k) sum += tiles.a[own.row][k] * tiles.b[k][own.col];
}

__global__ void __launch_bounds__(kThreads) multiply(Gemm<float> g) {
  __shared__ Tiles tiles;
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const Position own = own_position();
  float sum = 0;

  // No thread leaves early: one without an element of C still has loads to make.
  for (int first_k = 0; first_k < g.a.cols; first_k += kDepth) {
    load_tiles(tiles, g, corner, first_k);
    __syncthreads();  // Each thread uses what others loaded.
    multiply_tiles(sum, tiles, own);
    __syncthreads();  // Nobody overwrites a tile that another still reads.
  }
  store_result(g, corner.row + own.row, corner.col + own.col, sum);
}

void gemm_shared_tiles(Gemm<float> g) {
  const unsigned tiles = tile_count(g.c, kTileRows, kTileCols);
  if (tiles > 0) multiply<<<tiles, kThreads>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
