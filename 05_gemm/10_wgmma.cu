// Multiply with Hopper's own instructions. tma.cuh and wgmma.cuh have the calls.
// The lesson is in README.md, and the contract in 05_gemm.hpp.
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

constexpr int kThreads = 32 * kWarps;

struct Shared {
  Tiles tiles;
  Mbarrier filled;
};

__global__ void __launch_bounds__(kThreads, 1)
    multiply(Gemm<__nv_bfloat16> g, const __grid_constant__ Maps maps) {
  extern __shared__ __align__(1024) char memory[];
  [[maybe_unused]] auto& shared = reinterpret_cast<Shared&>(memory);
  // TODO: for each step along K, load the tiles, wait for them, and multiply. Then store_sums.
}

void gemm_wgmma(Gemm<__nv_bfloat16> g) {
  if (!tma_can_copy(g.a) || !tma_can_copy(g.b)) return gemm_plainly(g);
  const Maps maps{make_tensor_map(g.a, kTileRows), make_tensor_map(g.b, kDepth)};
  // A block gets more than 48 KiB of shared memory only on request.
  CUDA_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  multiply<<<tile_count(g.c, kTileRows, kTileCols), kThreads, sizeof(Shared)>>>(g, maps);
  CUDA_CHECK(cudaGetLastError());
}
