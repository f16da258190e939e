// Labels are names, so they cannot be blended: halfway between 3 and 41 is not 22. Instead the
// eight voxels vote with their weights. Whole-number weights make a tie a tie on every processor.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

template <typename Label>
__device__ Label heaviest_label(const Label* volume, Extent size, Point point) {
  // BEGIN vote
  const Taps x = taps_at(point.x, size.x);
  const Taps y = taps_at(point.y, size.y);
  const Taps z = taps_at(point.z, size.z);
  Label labels[8];
  uint64_t weights[8];
#pragma unroll
  for (int corner = 0; corner < 8; ++corner) {
    const int right = corner % 2;
    const int below = corner / 2 % 2;
    const int behind = corner / 4;
    labels[corner] =
        volume[size.index(right ? x.high : x.low, below ? y.high : y.low, behind ? z.high : z.low)];
    weights[corner] = whole_share(x, right) * whole_share(y, below) * whole_share(z, behind);
  }

  // A table with a place for each label would be huge. Comparing all pairs stays in registers.
  Label winner = labels[0];
  uint64_t most = 0;
#pragma unroll
  for (int corner = 0; corner < 8; ++corner) {
    uint64_t votes = 0;
#pragma unroll
    for (int other = 0; other < 8; ++other) {
      if (labels[other] == labels[corner]) votes += weights[other];
    }
    if (votes >= most) {  // A tie goes to the higher voxel, as in nearest_to.
      most = votes;
      winner = labels[corner];
    }
  }
  return winner;
  // END vote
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
