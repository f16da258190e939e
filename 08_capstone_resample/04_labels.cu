// Resample a map of labels. This takes the nearest voxel, which leaves steps along every border.
// The lesson is in README.md, and the contract in 08_capstone_resample.hpp.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

template <typename Label>
__device__ Label heaviest_label(const Label* volume, Extent size, Point point) {
  // TODO: let the eight voxels around the point vote.
  return volume[size.index(nearest_to(point.x, size.x), nearest_to(point.y, size.y),
                           nearest_to(point.z, size.z))];
}

__global__ void resample_voxels(Batch<int> batch, Scaling map) {
  const Extent to = batch.to;
  const size_t voxel = static_cast<size_t>(blockIdx.x) * kThreads + threadIdx.x;
  const size_t volume = voxel / to.voxels();
  if (volume >= batch.count) return;
  const Point point = map.at(voxel % to.x, voxel / to.x % to.y, voxel / to.slice() % to.z);
  batch.out[voxel] = heaviest_label(batch.in + volume * batch.from.voxels(), batch.from, point);
}

void resample_labels(Batch<int> batch, Scaling map, cudaStream_t stream) {
  const size_t blocks = batch.count * batch.to.voxels() / kThreads + 1;
  resample_voxels<<<blocks, kThreads, 0, stream>>>(batch, map);
  CUDA_CHECK(cudaGetLastError());
}
