// The host's two loops move into the grid. It is one-dimensional, because only x may have more than
// 65,535 blocks, and a batch of small patches can have more slices than that.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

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

__global__ void resample_slices(Batch<float> batch, Scaling map) {
  const int per_slice = groups_of(kThreads, batch.to.slice());
  const int pixel = blockIdx.x % per_slice * kThreads + threadIdx.x;
  if (pixel >= batch.to.slice()) return;
  const int slice = blockIdx.x / per_slice;
  const int volume = slice / batch.to.z;
  const int i = pixel % batch.to.x;
  const int j = pixel / batch.to.x;
  const int k = slice % batch.to.z;
  batch.out[volume * batch.to.voxels() + batch.to.index(i, j, k)] =
      trilinear(batch.in + volume * batch.from.voxels(), batch.from, map.at(i, j, k));
}

void resample_at_once(Batch<float> batch, Scaling map, cudaStream_t stream) {
  if (batch.count == 0) return;
  const int blocks = groups_of(kThreads, batch.to.slice()) * batch.to.z * batch.count;
  resample_slices<<<blocks, kThreads, 0, stream>>>(batch, map);
  CUDA_CHECK(cudaGetLastError());
}
