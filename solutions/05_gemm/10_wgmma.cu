// One thread has TMA load whole tiles, and two warpgroups multiply them straight from shared
// memory. TMA pads the edges with zeros. It needs rows aligned to 16 bytes; other calls take a
// plain kernel.
#include "fallback.cuh"
#include "wgmma.cuh"

constexpr int kTileRows = 128;  // 64 for each warpgroup.
constexpr int kTileCols = 256;
constexpr int kDepth = 64;  // Along K: one row of a box.
constexpr int kWarps = 8;

struct Maps {
  CUtensorMap a;
  CUtensorMap b;
};

struct Tiles {
  __nv_bfloat16 a[kTileRows][kDepth];
  __nv_bfloat16 b[kTileCols / 64][kDepth][64];
};

// BEGIN all
constexpr int kThreads = 32 * kWarps;

struct Shared {
  Tiles tiles;
  Mbarrier filled;
};

__device__ void load_tiles(Tiles& tiles, Mbarrier& filled, const Maps& maps, Position corner,
                           int first_k) {
  filled.arrive_and_expect(sizeof tiles);
  tma_load(tiles.a, maps.a, corner.row, first_k, filled);
#pragma unroll
  for (int box = 0; box < kTileCols / 64; ++box) {
    tma_load(tiles.b[box], maps.b, first_k, corner.col + box * 64, filled);
  }
}

// The very first product overwrites the sums, which saves clearing them.
__device__ void multiply_tiles(WarpgroupSums& sums, const Tiles& tiles, bool first) {
  const int row = threadIdx.x / 128 * 64;
  wgmma_begin();
#pragma unroll
  for (int k = 0; k < kDepth; k += 16) {
    wgmma_start(sums, &tiles.a[row][k], &tiles.b[0][k][0], !first || k > 0);
  }
  wgmma_commit();
}

__global__ void __launch_bounds__(kThreads, 1)
    multiply(Gemm<__nv_bfloat16> g, const __grid_constant__ Maps maps) {
  extern __shared__ __align__(1024) char memory[];
  auto& shared = reinterpret_cast<Shared&>(memory);
  if (threadIdx.x == 0) shared.filled.init(1);
  __syncthreads();  // Nobody waits at the barrier before it exists.

  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  const int warp = threadIdx.x / 32;
  WarpgroupSums sums;
  for (int step = 0; step < pieces(g.a.cols, kDepth); ++step) {
    if (threadIdx.x == 0) load_tiles(shared.tiles, shared.filled, maps, corner, step * kDepth);
    shared.filled.wait(step);
    multiply_tiles(sums, shared.tiles, step == 0);
    wgmma_wait_for_all(sums);
    __syncthreads();  // Both warpgroups are done with the tiles.
  }
  store_sums(g, {corner.row + 16 * warp, corner.col}, sums);
}
// END all

void gemm_wgmma(Gemm<__nv_bfloat16> g) {
  if (!tma_can_copy(g.a) || !tma_can_copy(g.b)) return gemm_plainly(g);
  const Maps maps{make_tensor_map(g.a, kTileRows), make_tensor_map(g.b, kDepth)};
  // A block gets more than 48 KiB of shared memory only on request.
  CUDA_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  multiply<<<tile_count(g.c, kTileRows, kTileCols), kThreads, sizeof(Shared)>>>(g, maps);
  CUDA_CHECK(cudaGetLastError());
}
