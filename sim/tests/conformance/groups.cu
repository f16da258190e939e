// Cooperative groups, up to a barrier across the grid.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.cuh"

namespace cg = cooperative_groups;

__device__ int sum_through_memory(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  for (int step = group.size() / 2; step > 0; step /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < step) value += scratch[rank + step];
    group.sync();
  }
  return value;
}

__global__ void tiles(int* out) {
  __shared__ int scratch[64];
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  const auto eight = cg::tiled_partition<8>(warp);
  const int t = block.thread_rank();
  int* row = out + 8 * t;
  row[0] = cg::reduce(warp, t, cg::plus<int>()) + cg::reduce(eight, t * t % 17, cg::greater<int>());
  row[1] = cg::inclusive_scan(eight, t) + 1000 * cg::exclusive_scan(warp, 2);
  row[2] = eight.shfl_down(t, 3) + 100 * eight.shfl(t, 1) + 10000 * eight.shfl_xor(t, 4);
  row[3] = eight.ballot(t % 3 == 0) + 256 * eight.meta_group_rank() + 4096 * warp.meta_group_size();
  row[4] = sum_through_memory(block, scratch, t);
  row[5] = sum_through_memory(cg::tiled_partition(block, 16), scratch + t / 16 * 16, t);
  row[6] = cg::binary_partition(warp, t % 3 == 0).thread_rank();
  if (t % 2 == 1) row[7] = cg::coalesced_threads().size();
}

__global__ void rotate(int* data, int steps) {
  const cg::grid_group grid = cg::this_grid();
  __shared__ int kept[64];
  const int t = grid.thread_rank();
  data[t] = t;
  for (int step = 0; step < steps; ++step) {
    grid.sync();
    kept[threadIdx.x] = data[(t + 100) % grid.size()];
    cg::sync(grid);
    data[t] = kept[63 - threadIdx.x] + step;
  }
}

__global__ void staged(const int* in, int* out) {
  __shared__ int tile[100];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, in, sizeof tile);
  cg::wait(block);
  out[threadIdx.x] = tile[99 - threadIdx.x];
}

int main() {
  int* out = fresh<int>(512);
  tiles<<<1, 64>>>(out);
  show("tiles", out, 512);
  int steps = 3;
  void* arguments[] = {&out, &steps};
  SHOW(cudaLaunchCooperativeKernel((void*)rotate, 8, 64, arguments));
  show("grid barrier", out, 512);
  staged<<<1, 64>>>(out, out + 256);
  show("memcpy_async", out, 512);
  SHOW(cudaLaunchCooperativeKernel((void*)rotate, 100000, 64, arguments));
}
