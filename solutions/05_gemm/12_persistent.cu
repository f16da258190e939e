// Between two tiles the tensor cores stood idle, while sums were stored and a new block filled its
// ring. Now a block stays for many tiles, so the producer loads on, and TMA stores the sums in the
// background. That needs beta = 0 and aligned rows in C; otherwise ordinary stores do it.
#include <algorithm>

#include "fallback.cuh"
#include "wgmma.cuh"

constexpr int kTileRows = 128;  // 64 for each warpgroup.
constexpr int kTileCols = 256;
constexpr int kDepth = 64;  // Along K: one row of a box.
constexpr int kWarps = 8;

struct Maps {
  CUtensorMap a;
  CUtensorMap b;
  CUtensorMap c;
};

struct Tiles {
  __nv_bfloat16 a[kTileRows][kDepth];
  __nv_bfloat16 b[kTileCols / 64][kDepth][64];
};

constexpr int kThreads = 32 * (kWarps + 1);  // The last warp is the producer.
constexpr int kStages = 4;
constexpr int kBandTiles = 16;

using Box = float[16][32];

struct Shared {
  Tiles stages[kStages];
  Box boxes[kWarps][2];       // A warp fills one while TMA reads the other.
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

// Steps count on from tile to tile. Step `step` uses stage `step % kStages`, in round
// `step / kStages` of that stage's barriers.
__device__ void produce(Shared& shared, const Maps& maps, Position corner, unsigned first,
                        int steps) {
  for (unsigned step = first; step != first + steps; ++step) {
    const int stage = step % kStages;
    if (step >= kStages) shared.emptied[stage].wait(step / kStages - 1);
    load_tiles(shared.stages[stage], shared.filled[stage], maps, corner, (step - first) * kDepth);
  }
}

__device__ void consume(WarpgroupSums& sums, Shared& shared, unsigned first, int steps) {
  const bool leader = threadIdx.x % 32 == 0;
  for (unsigned step = first; step != first + steps; ++step) {
    shared.filled[step % kStages].wait(step / kStages);
    multiply_tiles(sums, shared.stages[step % kStages], step == first);
    // With one group always under way, the tensor cores never run dry.
    wgmma_wait_for_older();
    if (leader && step != first) shared.emptied[(step - 1) % kStages].arrive();
  }
  wgmma_wait_for_all(sums);
  if (leader) shared.emptied[(first + steps - 1) % kStages].arrive();
}

// Tiles go down a band before they go across. Those under way at one time then form a square, and
// find more of each other's rows and columns in the L2 cache.
__device__ Position corner_of(int tile, Matrix<float> c) {
  const int per_band = kBandTiles * pieces(c.cols, kTileCols);
  const int top = tile / per_band * kBandTiles;
  const int height = min(kBandTiles, pieces(c.rows, kTileRows) - top);
  const int place = tile % per_band;
  return {(top + place % height) * kTileRows, place / height * kTileCols};
}

// TMA writes whole pieces of 16 bytes, so the last column must end one.
__host__ __device__ bool stores_by_tma(const Gemm<__nv_bfloat16>& g) {
  return g.beta == 0 && has_aligned_rows(g.c) && g.c.cols % 4 == 0;
}

__device__ void store_through_boxes(Box (&boxes)[2], const CUtensorMap& map, Position corner,
                                    const WarpgroupSums& sums, float alpha) {
  const bool leader = threadIdx.x % 32 == 0;
#pragma unroll
  for (int part = 0; part < kTileCols / 32; ++part) {
    Box& box = boxes[part % 2];
    if (leader) tma_wait_for_stores<1>();
    __syncwarp();  // The box is free.
#pragma unroll
    for (int pair = 0; pair < 8; ++pair) {
      const Position at = position_of_pair(pair);
      const int i = 16 * part + 2 * pair;
      reinterpret_cast<float2&>(box[at.row][at.col ^ (at.row % 8 * 4)]) =
          make_float2(alpha * sums[i], alpha * sums[i + 1]);
    }
    publish_shared();
    __syncwarp();  // The box is full.
    if (leader) tma_store(box, map, corner.row, corner.col + 32 * part);
  }
}

__global__ void __launch_bounds__(kThreads, 1)
    multiply(Gemm<__nv_bfloat16> g, const __grid_constant__ Maps maps, int tiles) {
  extern __shared__ __align__(1024) char memory[];
  auto& shared = reinterpret_cast<Shared&>(memory);
  if (threadIdx.x < kStages) {
    shared.filled[threadIdx.x].init(1);
    shared.emptied[threadIdx.x].init(kWarps);
  }
  __syncthreads();  // Nobody waits at a barrier before it exists.

  const int steps = pieces(g.a.cols, kDepth);
  const int warp = threadIdx.x / 32;
  unsigned first = 0;
  if (warp < kWarps) {
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x, first += steps) {
      const Position corner = corner_of(tile, g.c);
      const Position own{corner.row + 16 * warp, corner.col};
      WarpgroupSums sums;
      consume(sums, shared, first, steps);
      if (stores_by_tma(g)) {
        store_through_boxes(shared.boxes[warp], maps.c, own, sums, g.alpha);
      } else {
        store_sums(g, own, sums);
      }
    }
    tma_wait_for_stores<0>();  // Shared memory ends with the block.
  } else if (threadIdx.x % 32 == 0) {
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x, first += steps) {
      produce(shared, maps, corner_of(tile, g.c), first, steps);
    }
  }
}

void gemm_persistent(Gemm<__nv_bfloat16> g) {
  if (!tma_can_copy(g.a) || !tma_can_copy(g.b)) return gemm_plainly(g);
  Maps maps{make_tensor_map(g.a, kTileRows), make_tensor_map(g.b, kDepth)};
  if (stores_by_tma(g)) maps.c = make_tensor_map(g.c, 16);
  // A block gets more than 48 KiB of shared memory only on request.
  CUDA_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const int tiles = tile_count(g.c, kTileRows, kTileCols);
  multiply<<<std::min(tiles, multiprocessor_count()), kThreads, sizeof(Shared)>>>(g, maps, tiles);
  CUDA_CHECK(cudaGetLastError());
}
