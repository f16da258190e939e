// One launch still makes eight loads and works out three sets of taps for every output. But the
// outputs of a column along z share their taps in x and y, and neighbors share an input slice. So a
// thread walks down its columns, and keeps what it has blended within the last two slices.
#include <cuda_pipeline.h>

#include <algorithm>
#include <type_traits>

#include "08_capstone_resample.hpp"

constexpr int kWarp = 32;
constexpr int kThreads = 256;
constexpr int kBlocksPerSm = 4;
constexpr int kColumns = 4;  // Their loads are under way together.
constexpr int kLongestRun = 16;
constexpr int kSector = 8;  // In floats.
constexpr int kMostSectors = 3072;

/// What the outputs of one column have in common.
struct Column {
  unsigned top;  ///< The left inputs of two rows. Within a slice 32 bits are enough, and cheaper.
  unsigned bottom;
  bool has_right;  ///< If not, `weight_x` is 0.
  float weight_x;
  float weight_y;
};

__device__ Column column_at(unsigned pixel, Extent from, Extent to, Scaling map) {
  const Taps x = taps_at(map.x.at(pixel % to.x), from.x);
  const Taps y = taps_at(map.y.at(pixel / to.x), from.y);
  const unsigned top = y.low * from.x + x.low;
  const unsigned bottom = y.high * from.x + x.low;
  return {top, bottom, x.high > x.low, x.high > x.low ? x.weight : 0, y.weight};
}

/// The two input slices around an output slice.
template <typename T>
struct Slices {
  const T* low;
  const T* high;
  float weight;
};

template <typename T>
__device__ void blend_slice(float (&values)[kColumns], const T* slice,
                            const Column (&columns)[kColumns]) {
#pragma unroll
  for (int c = 0; c < kColumns; ++c) {
    const Column& column = columns[c];
    // __ldg says what the compiler cannot see here: this is global memory that nothing writes. The
    // right input needs no address of its own, since a load can add a constant.
    const auto along_x = [&](const T* left) {
      const float low = __ldg(left);
      const float high = column.has_right ? static_cast<float>(__ldg(left + 1)) : 0;
      return blend(low, high, column.weight_x);
    };
    values[c] = blend(along_x(slice + column.top), along_x(slice + column.bottom), column.weight_y);
  }
}

// Reads that trickle in among many writes cost the memory more than the same reads in one burst.
// So a block first asks for one float of each sector from `first` to `last`, which brings them all
// into the cache. The copies are asynchronous, and nothing reads where they land.
__device__ void prefetch(const float* in, Extent from, Point first, Point last, size_t most) {
  const int top = taps_at(first.y, from.y).low;
  const int front = taps_at(first.z, from.z).low;
  const int sectors = groups_of(kSector, (taps_at(last.y, from.y).high - top + 1) * from.x);
  const int slices = taps_at(last.z, from.z).high - front + 1;
  if (static_cast<size_t>(sectors) * slices > most) return;

  __shared__ float ignored[kMostSectors];
  for (int z = threadIdx.x / kWarp; z < slices; z += kThreads / kWarp) {
    const float* rows = in + from.index(0, top, front + z);
    for (int s = threadIdx.x % kWarp; s < sectors; s += kWarp) {
      __pipeline_memcpy_async(&ignored[z * sectors + s], rows + s * kSector, sizeof(float));
    }
  }
  __pipeline_commit();
}

template <typename T>
__global__ void __launch_bounds__(kThreads, kBlocksPerSm)
    resample_columns(Batch<T> batch, Scaling map, int run, int most_sectors) {
  const Extent from = batch.from;
  const Extent to = batch.to;
  const int per_slice = groups_of(kThreads * kColumns, to.slice());
  const int runs = groups_of(run, to.z);
  const int volume = blockIdx.x / per_slice / runs;
  const int front = blockIdx.x / per_slice % runs * run;
  const unsigned corner = blockIdx.x % per_slice * kThreads * kColumns;
  // A thread's columns lie a warp apart, so a warp writes one stretch, at any width and alignment.
  const int first_pixel = corner + threadIdx.x / kWarp * kWarp * kColumns + threadIdx.x % kWarp;
  const T* in = batch.in + volume * from.voxels();
  T* out = batch.out + volume * to.voxels() + to.index(first_pixel, 0, front);

  if constexpr (std::is_same_v<T, float>) {  // An asynchronous copy takes at least four bytes.
    const int last_row = min((corner + kThreads * kColumns - 1) / to.x, to.y - 1U);
    const Point last = map.at(0, last_row, min(front + run, to.z) - 1);
    prefetch(in, from, map.at(0, corner / to.x, front), last, most_sectors);
  }

  // The taps along z are the same for the whole block. As pointers, they leave one instruction for
  // each load's address.
  __shared__ Slices<T> along_z[kLongestRun];
  if (threadIdx.x < run) {
    const Taps z = taps_at(map.z.at(front + threadIdx.x), from.z);
    along_z[threadIdx.x] = {in + from.index(0, 0, z.low), in + from.index(0, 0, z.high), z.weight};
  }
  __syncthreads();  // Every warp reads what the first has written.

  Column columns[kColumns];
#pragma unroll
  for (int c = 0; c < kColumns; ++c) {
    columns[c] = column_at(min(first_pixel + c * kWarp, to.slice() - 1), from, to, map);
  }

  float low[kColumns] = {};
  float high[kColumns] = {};
  Slices<T> held{};
  // All threads of a block take the same branches here.
  for (int k = 0; k < min(run, to.z - front); ++k, out += to.slice()) {
    const Slices<T> z = along_z[k];
    if (z.low == held.high) {
#pragma unroll
      for (int c = 0; c < kColumns; ++c) low[c] = high[c];
    } else if (z.low != held.low) {
      blend_slice(low, z.low, columns);
    }
    if (z.high != held.high) blend_slice(high, z.high, columns);
    held = z;
#pragma unroll
    for (int c = 0; c < kColumns; ++c) {
      const float value = blend(low[c], high[c], z.weight);
      if (first_pixel + c * kWarp < to.slice()) out[c * kWarp] = value;
    }
  }
  __pipeline_wait_prior(0);  // No copy may outlive its block.
}

/// A block that fetched more than its share of the L2 cache would push out what others still need.
inline int sectors_per_block() {
  int device = 0;
  int cache_bytes = 0;
  int sms = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, device));
  CUDA_CHECK(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  return std::min<int>(kMostSectors, cache_bytes / (sms * kBlocksPerSm * kSector * sizeof(float)));
}

/// T is the stored type. The arithmetic is in float.
template <typename T>
void launch_columns(Batch<T> batch, Scaling map, cudaStream_t stream) {
  if (batch.count == 0) return;
  // A longer run repeats less work, but has more input to keep in the cache. So it is for volumes
  // that grow a lot.
  const int run = 4 * batch.from.voxels() <= batch.to.voxels() ? kLongestRun : kLongestRun / 2;
  const int blocks =
      batch.count * groups_of(run, batch.to.z) * groups_of(kThreads * kColumns, batch.to.slice());
  resample_columns<<<blocks, kThreads, 0, stream>>>(batch, map, run, sectors_per_block());
  CUDA_CHECK(cudaGetLastError());
}

void resample_tuned(Batch<float> batch, Scaling map, cudaStream_t stream) {
  launch_columns(batch, map, stream);
}
