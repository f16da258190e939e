// After a rotation, a row of outputs crosses many rows of the input. So a block takes a brick of
// outputs, whose inputs lie close together at any angle and are shared through the cache. The way
// to sample is a parameter, so that the same kernel serves labels and splines.
#include "08_capstone_resample.hpp"

// BEGIN all
constexpr int kWidth = 16;  // A warp takes two short rows, which cross fewer input rows than one.
constexpr int kHeight = 16;
constexpr int kDepth = 32;

inline __host__ __device__ Extent bricks_in(Extent size) {
  return {groups_of(kWidth, size.x), groups_of(kHeight, size.y), groups_of(kDepth, size.z)};
}

/// A thread's outputs: `depth` voxels along z, from (i, j, front) on.
struct Rod {
  unsigned volume;
  int i;
  int j;
  int front;
  int depth;
};

inline __device__ Rod own_rod(Extent to) {
  const Extent bricks = bricks_in(to);
  const unsigned layer = blockIdx.x / bricks.slice();
  const int i = blockIdx.x % bricks.x * kWidth + threadIdx.x;
  const int j = blockIdx.x / bricks.x % bricks.y * kHeight + threadIdx.y;
  const int front = layer % bricks.z * kDepth;
  return {layer / bricks.z, i, j, front, min(kDepth, to.z - front)};
}

struct Trilinear {
  template <typename T>
  __device__ T operator()(const T* volume, Extent size, Point point) const {
    const Taps x = taps_at(point.x, size.x);
    const Taps y = taps_at(point.y, size.y);
    const Taps z = taps_at(point.z, size.z);
    // One full address, and short steps from it: 64-bit indices take several instructions each.
    const unsigned slice = size.slice();
    const T* corner = volume + size_t{slice} * z.low + (y.low * size.x + x.low);
    const unsigned down = y.high > y.low ? size.x : 0;
    const unsigned back = z.high > z.low ? slice : 0;
    const auto along_x = [&](const T* left) {
      const T low = *left;
      return blend(low, x.high > x.low ? left[1] : low, x.weight);
    };
    const auto along_y = [&](const T* top) {
      return blend(along_x(top), along_x(top + down), y.weight);
    };
    return blend(along_y(corner), along_y(corner + back), z.weight);
  }
};

template <typename T, typename Sampler>
__global__ void resample_bricks(Batch<T> batch, Affine map, Bounds inside, T fill, Sampler sample) {
  const auto [volume, i, j, front, depth] = own_rod(batch.to);
  if (i >= batch.to.x || j >= batch.to.y) return;

  // Promising that the arrays are apart lets the next voxel's loads start before this one's store.
  const T* __restrict__ in = batch.in + volume * batch.from.voxels();
  T* __restrict__ out = batch.out + volume * batch.to.voxels() + batch.to.index(i, j, front);
  Point point = map.at(i, j, front);
#pragma unroll 4
  for (int k = 0; k < depth; ++k, out += batch.to.slice()) {
    const T value = sample(in, batch.from, point);  // It clamps, so it needs no branch around it.
    *out = inside.contains(point) ? value : fill;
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

/// Whether it only turns and stretches within slices, as augmentation of thick-slice scans does.
inline bool is_upright(const Affine& map) {
  return map.along_x.z == 0 && map.along_y.z == 0 && map.along_z.x == 0 && map.along_z.y == 0;
}

template <typename T>
__device__ float bilinear(const T* slice, unsigned width, Taps x, Taps y) {
  // Within a slice 32 bits are enough, and cheaper.
  const auto along_x = [&](unsigned row) {
    return blend(__ldg(slice + (row + x.low)), __ldg(slice + (row + x.high)), x.weight);
  };
  return blend(along_x(y.low * width), along_x(y.high * width), y.weight);
}

// The kernel for bricks is limited by its arithmetic on positions. With an upright map, a thread
// has one set of taps in x and y, and the whole block has the same taps in z.
template <typename T>
__global__ void resample_upright(Batch<T> batch, Affine map, Bounds inside, T fill) {
  const auto [volume, i, j, front, depth] = own_rod(batch.to);
  const Extent from = batch.from;
  const T* in = batch.in + volume * from.voxels();

  struct Layer {
    const T* low;
    const T* high;
    float weight;
    bool is_inside;
  };
  __shared__ Layer layers[kDepth];
  if (const int k = threadIdx.y * kWidth + threadIdx.x; k < depth) {
    const Position place = map.origin.z + map.along_z.z * (front + k);
    const Taps z = taps_at(place, from.z);
    layers[k] = {in + from.index(0, 0, z.low), in + from.index(0, 0, z.high), z.weight,
                 inside.contains({inside.low.x, inside.low.y, place})};
  }
  __syncthreads();  // Every warp reads what the first has written.
  if (i >= batch.to.x || j >= batch.to.y) return;

  const Point point = map.at(i, j, 0);
  const bool is_inside = inside.contains({point.x, point.y, inside.low.z});
  const Taps x = taps_at(point.x, from.x);
  const Taps y = taps_at(point.y, from.y);
  T* out = batch.out + volume * batch.to.voxels() + batch.to.index(i, j, front);
  // Neighboring outputs often share an input slice, so it keeps the last two.
  float low = 0;
  float high = 0;
  Layer held{};
  for (int k = 0; k < depth; ++k, out += batch.to.slice()) {
    const Layer z = layers[k];
    if (z.low != held.low) low = z.low == held.high ? high : bilinear(z.low, from.x, x, y);
    if (z.high != held.high) high = bilinear(z.high, from.x, x, y);
    held = z;
    *out = is_inside && z.is_inside ? static_cast<T>(blend(low, high, z.weight)) : fill;
  }
}

template <typename T>
void launch_trilinear(Batch<T> batch, Affine map, Bounds inside, T fill, cudaStream_t stream) {
  if (batch.count == 0) return;
  if (!is_upright(map)) return launch_bricks(batch, map, inside, fill, Trilinear{}, stream);
  const size_t blocks = batch.count * bricks_in(batch.to).voxels();
  resample_upright<<<blocks, dim3(kWidth, kHeight), 0, stream>>>(batch, map, inside, fill);
  CUDA_CHECK(cudaGetLastError());
}

void resample_affine(Batch<float> batch, Affine map, float fill, cudaStream_t stream) {
  launch_trilinear(batch, map, bounds_of(batch.from), fill, stream);
}
// END all
