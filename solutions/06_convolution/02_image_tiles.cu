// Neighboring outputs read nearly the same inputs, and all filters read exactly the same. So a
// block takes a square of outputs for several filters, and brings each channel's patch and weights
// to shared memory once.
#include "images.cuh"

constexpr int kSide = 16;
constexpr int kThreads = kSide * kSide;
constexpr int kFilters = 8;  // For each thread, as in a GEMM's register tile.
constexpr size_t kMostSharedBytes = 48 * 1024;

// The inputs that a square of outputs needs.
__host__ __device__ Axes patch_size(const Layer& l) {
  return {(kSide - 1) * l.stride.y + l.reach().y, (kSide - 1) * l.stride.x + l.reach().x};
}

struct Task {
  int n;
  int first_filter;
  Axes corner;  // Of the outputs.
};

__device__ Task own_task(const Layer& l) {
  const int across = pieces(l.output().x, kSide);
  const int squares = across * pieces(l.output().y, kSide);
  const int groups = pieces(l.filters, kFilters);
  const int block = blockIdx.x;
  const int square = block % squares;
  return {block / squares / groups,
          block / squares % groups * kFilters,
          {square / across * kSide, square % across * kSide}};
}

__device__ void load_channel(float* weights, float* patch, const Convolution& c, Task task,
                             int channel) {
  const Layer& l = c.layer;
  for (int i = threadIdx.x; i < l.taps.area() * kFilters; i += kThreads) {
    const int f = min(task.first_filter + i % kFilters, l.filters - 1);
    weights[i] = c.weights[(f * l.channels + channel) * l.taps.area() + i / kFilters];
  }
  const Axes size = patch_size(l);
  const int top = task.corner.y * l.stride.y - l.padding.y;
  const int left = task.corner.x * l.stride.x - l.padding.x;
  for (int i = threadIdx.x; i < size.area(); i += kThreads) {
    patch[i] = input_at(c, task.n * l.channels + channel, top + i / size.x, left + i % size.x);
  }
}

__device__ void add_channel(float (&sums)[kFilters], const float* weights, const float* patch,
                            const Layer& l, Axes own) {
  for (int r = 0; r < l.taps.y; ++r) {
    const float* row = patch + (own.y * l.stride.y + r * l.dilation.y) * patch_size(l).x;
    for (int s = 0; s < l.taps.x; ++s) {
      const float value = row[own.x * l.stride.x + s * l.dilation.x];
#pragma unroll
      for (int f = 0; f < kFilters; ++f)
        sums[f] += value * weights[(r * l.taps.x + s) * kFilters + f];
    }
  }
}

__global__ void convolve(Convolution c) {
  extern __shared__ __align__(16) float shared[];  // The launch gives its size.
  const Layer& l = c.layer;
  float* weights = shared;
  float* patch = shared + l.taps.area() * kFilters;
  const Task task = own_task(l);
  const Axes own{static_cast<int>(threadIdx.x) / kSide, static_cast<int>(threadIdx.x) % kSide};

  float sums[kFilters] = {};
  for (int channel = 0; channel < l.channels; ++channel) {
    load_channel(weights, patch, c, task, channel);
    __syncthreads();  // Each thread uses what others loaded.
    add_channel(sums, weights, patch, l, own);
    __syncthreads();  // The next channel overwrites it.
  }

  const Axes output = l.output();
  const int y = task.corner.y + own.y;
  const int x = task.corner.x + own.x;
#pragma unroll
  for (int i = 0; i < kFilters; ++i) {
    const int f = task.first_filter + i;
    if (f >= l.filters || !is_inside(output, y, x)) break;
    c.out[((task.n * l.filters + f) * output.y + y) * output.x + x] = sums[i];
  }
}

void convolve_in_tiles(Convolution c) {
  const Layer& l = c.layer;
  const Axes patch = patch_size(l);
  const size_t bytes =
      (static_cast<size_t>(patch.y) * patch.x + l.taps.area() * kFilters) * sizeof(float);
  if (bytes > kMostSharedBytes) {
    throw std::invalid_argument("The tiled kernel needs a patch that fits into 48 KiB.");
  }
  const int blocks = l.batch * pieces(l.filters, kFilters) * pieces(l.output().y, kSide) *
                     pieces(l.output().x, kSide);
  if (blocks > 0) convolve<<<blocks, kThreads, bytes>>>(c);
  CUDA_CHECK(cudaGetLastError());
}
