// After a rotation, a row of outputs crosses many rows of the input. So a block takes a brick of
// outputs, whose inputs lie close together at any angle and are shared through the cache. The way
// to sample is a parameter, so that the same kernel serves labels and splines.
#include "08_capstone_resample.hpp"

// BEGIN all
constexpr int kWidth = 32;  // A warp stores one stretch of a row.
constexpr int kHeight = 8;
constexpr int kDepth = 8;

struct Trilinear {
  template <typename T>
  __device__ T operator()(const T* volume, Extent size, Point point) const {
    const Taps x = taps_at(point.x, size.x);
    const Taps y = taps_at(point.y, size.y);
    const Taps z = taps_at(point.z, size.z);
    // Only the step from slice to slice needs 64 bits, which take several instructions each time.
    const auto along_x = [&](const T* slice, unsigned row) {
      return blend(slice[row + x.low], slice[row + x.high], x.weight);
    };
    const auto along_y = [&](unsigned k) {
      const T* slice = volume + size_t{k} * static_cast<unsigned>(size.slice());
      return blend(along_x(slice, y.low * size.x), along_x(slice, y.high * size.x), y.weight);
    };
    return blend(along_y(z.low), along_y(z.high), z.weight);
  }
};

inline __host__ __device__ Extent bricks_in(Extent size) {
  return {groups_of(kWidth, size.x), groups_of(kHeight, size.y), groups_of(kDepth, size.z)};
}

template <typename T, typename Sampler>
__global__ void resample_bricks(Batch<T> batch, Affine map, Bounds inside, T fill, Sampler sample) {
  const Extent bricks = bricks_in(batch.to);
  const int layer = blockIdx.x / bricks.slice();
  const int volume = layer / bricks.z;
  const int i = blockIdx.x % bricks.x * kWidth + threadIdx.x;
  const int j = blockIdx.x / bricks.x % bricks.y * kHeight + threadIdx.y;
  const int front = layer % bricks.z * kDepth;
  if (i >= batch.to.x || j >= batch.to.y) return;

  // Promising that the arrays are apart lets the next voxel's loads start before this one's store.
  const T* __restrict__ in = batch.in + volume * batch.from.voxels();
  T* __restrict__ out = batch.out + volume * batch.to.voxels() + batch.to.index(i, j, front);
  Point point = map.at(i, j, front);
#pragma unroll 2
  for (int k = front; k < min(front + kDepth, batch.to.z); ++k) {
    const T value = sample(in, batch.from, point);  // It clamps, so it needs no branch around it.
    *out = inside.contains(point) ? value : fill;
    out += batch.to.slice();
    point = point + map.along_z;  // In fixed point, no error builds up.
  }
}

template <typename T, typename Sampler>
void launch_bricks(Batch<T> batch, Affine map, Bounds inside, T fill, Sampler sample,
                   cudaStream_t stream) {
  if (batch.count == 0) return;
  const size_t blocks = batch.count * bricks_in(batch.to).voxels();
  resample_bricks<<<blocks, dim3(kWidth, kHeight), 0, stream>>>(batch, map, inside, fill, sample);
  CUDA_CHECK(cudaGetLastError());
}

void resample_affine(Batch<float> batch, Affine map, float fill, cudaStream_t stream) {
  launch_bricks(batch, map, bounds_of(batch.from), fill, Trilinear{}, stream);
}
// END all
