// The tensor cores stand idle between two tiles here. Close that gap.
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

constexpr int kThreads = 32 * (kWarps + 1);  // The last warp is the producer.
constexpr int kStages = 4;

struct Shared {
  Tiles stages[kStages];
  Mbarrier filled[kStages];   // The producer arrives, and so do the bytes.
  Mbarrier emptied[kStages];  // Each consuming warp arrives.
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

// Step `step` uses stage `step % kStages`, in round `step / kStages` of that stage's barriers.
__device__ void produce(Shared& shared, const Maps& maps, Position corner, int steps) {
  for (int step = 0; step < steps; ++step) {
    const int stage = step % kStages;
    if (step >= kStages) shared.emptied[stage].wait(step / kStages - 1);
    load_tiles(shared.stages[stage], shared.filled[stage], maps, corner, step * kDepth);
  }
}

__device__ void consume(WarpgroupSums& sums, Shared& shared, int steps) {
  const bool leader = threadIdx.x % 32 == 0;
  for (int step = 0; step < steps; ++step) {
    shared.filled[step % kStages].wait(step / kStages);
    multiply_tiles(sums, shared.stages[step % kStages], step == 0);
    // With one group always under way, the tensor cores never run dry.
    wgmma_wait_for_older();
    if (leader && step > 0) shared.emptied[(step - 1) % kStages].arrive();
  }
  wgmma_wait_for_all(sums);
}

__global__ void __launch_bounds__(kThreads, 1)
    multiply(Gemm<__nv_bfloat16> g, const __grid_constant__ Maps maps) {
  extern __shared__ __align__(1024) char memory[];
  auto& shared = reinterpret_cast<Shared&>(memory);
  if (threadIdx.x < kStages) {
    shared.filled[threadIdx.x].init(1);
    shared.emptied[threadIdx.x].init(kWarps);
  }
  __syncthreads();  // Nobody waits at a barrier before it exists.

  const int steps = pieces(g.a.cols, kDepth);
  const int warp = threadIdx.x / 32;
  const Position corner = tile_corner(g.c, kTileRows, kTileCols);
  if (warp < kWarps) {
    WarpgroupSums sums;
    consume(sums, shared, steps);
    store_sums(g, {corner.row + 16 * warp, corner.col}, sums);
  } else if (threadIdx.x % 32 == 0) {
    produce(shared, maps, corner, steps);
  }
}

void gemm_persistent(Gemm<__nv_bfloat16> g) {
  if (!tma_can_copy(g.a) || !tma_can_copy(g.b)) return gemm_plainly(g);
  const Maps maps{make_tensor_map(g.a, kTileRows), make_tensor_map(g.b, kDepth)};
  // A block gets more than 48 KiB of shared memory only on request.
  CUDA_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  multiply<<<tile_count(g.c, kTileRows, kTileCols), kThreads, sizeof(Shared)>>>(g, maps);
  CUDA_CHECK(cudaGetLastError());
}
