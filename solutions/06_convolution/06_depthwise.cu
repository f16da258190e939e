// With no sum over channels there is no GEMM, and only 9 multiply-adds for each output: memory is
// the limit. A thread keeps a patch of inputs in registers, and makes 4 x 4 outputs from it. It
// uses 16-byte accesses if the width is a multiple of 4, and else takes a single column.
#include "images.cuh"

// BEGIN all
constexpr int kThreads = 128;
constexpr int kRows = 4;

template <int kCols>
__device__ void load_row(float (&row)[kCols + 2], const Convolution& c, int plane, int y, int x) {
  const Axes image = c.layer.image;
  // The neighboring lanes load these two as well, so they come from the cache.
  row[0] = input_at(c, plane, y, x - 1);
  row[kCols + 1] = input_at(c, plane, y, x + kCols);
  if constexpr (kCols == 1) {
    row[1] = input_at(c, plane, y, x);
  } else {
    row[1] = row[2] = row[3] = row[4] = 0;
    if (is_inside(image, y, x)) unpack_four(&row[1], &c.in[(plane * image.y + y) * image.x + x]);
  }
}

template <int kCols>
__global__ void convolve(Convolution c) {
  const Axes image = c.layer.image;
  const int across = image.x / kCols;
  const int down = pieces(image.y, kRows);
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = i % across * kCols;
  const int top = i / across % down * kRows;
  const int plane = i / across / down;
  if (plane >= c.layer.batch * c.layer.channels) return;

  // All loads come before any store, so that they are under way together.
  float patch[kRows + 2][kCols + 2];
#pragma unroll
  for (int y = 0; y < kRows + 2; ++y) load_row<kCols>(patch[y], c, plane, top + y - 1, x);
  float taps[9];
#pragma unroll
  for (int tap = 0; tap < 9; ++tap) taps[tap] = c.weights[plane % c.layer.channels * 9 + tap];

#pragma unroll
  for (int y = 0; y < kRows; ++y) {
    float sums[kCols] = {};
#pragma unroll
    for (int term = 0; term < 9 * kCols; ++term) {
      const int col = term % kCols;
      const int tap = term / kCols;
      sums[col] += taps[tap] * patch[y + tap / 3][col + tap % 3];
    }
    if (top + y >= image.y) break;
    float* out = &c.out[(plane * image.y + top + y) * image.x + x];
    if constexpr (kCols == 1) {
      *out = sums[0];
    } else {
      *reinterpret_cast<float4*>(out) = make_float4(sums[0], sums[1], sums[2], sums[3]);
    }
  }
}

void convolve_depthwise(Convolution c) {
  const Layer& l = c.layer;
  const Axes ones{1, 1};
  if (l.filters != l.channels || l.taps != Axes{3, 3} || l.stride != ones || l.padding != ones ||
      l.dilation != ones) {
    throw std::invalid_argument(
        "The depthwise kernel needs one 3 x 3 filter for each channel, and stride, padding and "
        "dilation 1.");
  }
  const int columns = l.batch * l.channels * pieces(l.image.y, kRows) * l.image.x;
  if (l.image.x % 4 == 0) {
    convolve<4><<<columns / 4 / kThreads + 1, kThreads>>>(c);
  } else {
    convolve<1><<<columns / kThreads + 1, kThreads>>>(c);
  }
  CUDA_CHECK(cudaGetLastError());
}
// END all
