// Scans do not come in one size. Each item gets just the blocks that it needs, one item behind the
// other, and a block finds its item in a table by bisection.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

// BEGIN all
__device__ float trilinear(const float* volume, Extent size, Point point) {
  const Taps x = taps_at(point.x, size.x);
  const Taps y = taps_at(point.y, size.y);
  const Taps z = taps_at(point.z, size.z);
  const auto along_x = [&](int j, int k) {
    return blend(volume[size.index(x.low, j, k)], volume[size.index(x.high, j, k)], x.weight);
  };
  const auto along_y = [&](int k) {
    return blend(along_x(y.low, k), along_x(y.high, k), y.weight);
  };
  return blend(along_y(z.low), along_y(z.high), z.weight);
}

struct Entry {
  Item item;
  Scaling map;
  unsigned first_block;
};

/// All lanes read the same entries, so each step of the search is one request.
__device__ const Entry& entry_of_this_block(const Entry* table, int count) {
  int low = 0;
  for (int high = count; high - low > 1;) {
    const int middle = (low + high) / 2;
    if (table[middle].first_block <= blockIdx.x) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return table[low];
}

__global__ void resample_items(const Entry* table, int count) {
  const Entry& entry = entry_of_this_block(table, count);
  const auto [in, from, out, to] = entry.item;
  const unsigned voxel = (blockIdx.x - entry.first_block) * kThreads + threadIdx.x;
  if (voxel >= to.voxels()) return;
  const Point point = entry.map.at(voxel % to.x, voxel / to.x % to.y, voxel / to.slice());
  out[voxel] = trilinear(in, from, point);
}

void resample_ragged(const std::vector<Item>& items, cudaStream_t stream) {
  if (items.empty()) return;
  std::vector<Entry> entries;
  unsigned blocks = 0;
  for (const Item& item : items) {
    entries.push_back({item, stretched(item.from, item.to), blocks});
    blocks += (item.to.voxels() + kThreads - 1) / kThreads;
  }

  Entry* table = nullptr;
  const size_t bytes = entries.size() * sizeof(Entry);
  CUDA_CHECK(cudaMallocAsync(&table, bytes, stream));
  // The driver has taken its own copy of pageable memory by the time that this returns.
  CUDA_CHECK(cudaMemcpyAsync(table, entries.data(), bytes, cudaMemcpyHostToDevice, stream));
  resample_items<<<blocks, kThreads, 0, stream>>>(table, entries.size());
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaFreeAsync(table, stream));
}
// END all
