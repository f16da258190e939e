// The kernel of 04_implicit_gemm, with bias and ReLU in its *epilogue*: each sum is finished while
// it is still in a register, which saves a launch, and a read and a write of the whole output.
#include "../05_gemm/shape.cuh"
#include "divider.cuh"
#include "images.cuh"

using Tile = Shape<64, 128, 8, 8, 2>;

struct Problem {
  Convolution c;
  Divider by_taps{c.layer.taps.area()};
  Divider by_taps_across{c.layer.taps.x};
};

// Copying the padding from here takes fewer instructions than storing a zero instead.
__device__ float zero;

// An element's address is the sum of a part from its column and a part from its k. Each thread has
// 4 columns and 4 values of k, so that it works out 4 of the latter for 16 copies.
struct ImageLoader {
  static constexpr int kColumns = Tile::kCols / 32;
  static constexpr int kWarps = Tile::kThreads / 32;

  const Problem& problem;
  int first_k;
  Axes origins[kColumns];  // Where the filter's first tap lies.
  int offsets[kColumns];   // The same, within `in`.

  __device__ ImageLoader(const Problem& problem, int first_col)
      : problem(problem), first_k(-Tile::padding_for(problem.c.layer.depth())) {
    const Layer& l = problem.c.layer;
    const Axes output = l.output();
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
      const int pixel =
          min(first_col + j * 32 + static_cast<int>(threadIdx.x % 32), l.pixels() - 1);
      origins[j] = {pixel / output.x % output.y * l.stride.y - l.padding.y,
                    pixel % output.x * l.stride.x - l.padding.x};
      offsets[j] = pixel / output.area() * l.channels * l.image.area() + origins[j].y * l.image.x +
                   origins[j].x;
    }
  }

  __device__ void load(Tile::Tiles& tiles, int padding) {
    const Layer& l = problem.c.layer;
#pragma unroll
    for (int band = 0; band < Tile::kDepth; band += kWarps) {
      const int row = band + threadIdx.x / 32;
      const bool before_start = padding > 0 && row < padding;
      const int k = before_start ? 0 : first_k + row;
      const int channel = problem.by_taps.quotient(k);
      const int tap = k - channel * l.taps.area();
      const int r = problem.by_taps_across.quotient(tap);
      const Axes shift{r * l.dilation.y, (tap - r * l.taps.x) * l.dilation.x};
      const int offset = channel * l.image.area() + shift.y * l.image.x + shift.x;
#pragma unroll
      for (int j = 0; j < kColumns; ++j) {
        const bool inside = is_inside(l.image, origins[j].y + shift.y, origins[j].x + shift.x);
        const float* from = inside && !before_start ? problem.c.in + (offset + offsets[j]) : &zero;
        __pipeline_memcpy_async(&tiles.b[row][j * 32 + threadIdx.x % 32], from, sizeof(float));
      }
    }
    first_k += Tile::kDepth;
  }
};

// Four pixels of filter `f`. They lie side by side in `out`, unless an image ends among them.
__device__ void store_pixels(const Convolution& c, int f, int pixel, float4 four) {
  const Layer& l = c.layer;
  const int area = l.output().area();
  const auto place = [&](int at) { return c.out + (at / area * l.filters + f) * area + at % area; };
  if (pixel >= l.pixels()) return;
  if (area % 4 == 0) {
    *reinterpret_cast<float4*>(place(pixel)) = four;
    return;
  }
  *place(pixel) = four.x;
  if (pixel + 1 < l.pixels()) *place(pixel + 1) = four.y;
  if (pixel + 2 < l.pixels()) *place(pixel + 2) = four.z;
  if (pixel + 3 < l.pixels()) *place(pixel + 3) = four.w;
}

// The shape of the product: a row for each filter, and a column for each pixel.
__host__ __device__ Matrix<float> product_of(const Layer& l) {
  return {nullptr, l.filters, l.pixels(), 0};
}

// BEGIN kernel
__global__ void __launch_bounds__(Tile::kThreads, Tile::kLeastBlocks)
    convolve(const __grid_constant__ Problem problem, const float* bias) {
  const Convolution& c = problem.c;
  const Layer& l = c.layer;
  const Position corner = tile_corner(product_of(l), Tile::kRows, Tile::kCols);
  Tile::Sums sums = {};
  Tile::accumulate(sums, {c.weights, l.filters, l.depth(), l.depth()}, corner.row,
                   ImageLoader(problem, corner.col));
  Tile::store_results(corner, sums, [&](int f, int pixel, const float* four) {
    if (f >= l.filters) return;
    const auto finish = [added = bias[f]](float sum) { return fmaxf(sum + added, 0); };
    store_pixels(c, f, pixel,
                 make_float4(finish(four[0]), finish(four[1]), finish(four[2]), finish(four[3])));
  });
}

void convolve_bias_relu(Convolution c, const float* bias) {
  const unsigned tiles = Tile::tiles_of(product_of(c.layer));
  if (tiles > 0) convolve<<<tiles, Tile::kThreads>>>(Problem{c}, bias);
  CUDA_CHECK(cudaGetLastError());
}
// END kernel
