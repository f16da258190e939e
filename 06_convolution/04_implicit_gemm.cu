// Chapter 05's GEMM with a loader that reads from the image. The loader is yours to write.
// The lesson is in README.md, and the contract in 06_convolution.hpp.
#include "../05_gemm/shape.cuh"
#include "divider.cuh"
#include "images.cuh"

using Tile = Shape<64, 128, 8, 8, 2>;

struct Problem {
  Convolution c;
  Divider by_taps{c.layer.taps.area()};
  Divider by_taps_across{c.layer.taps.x};
};

// The block's tile of B has Tile::kCols columns, from `first_col` on, and Tile::kDepth rows.
struct ImageLoader {
  __device__ ImageLoader(const Problem& problem, int first_col) {
    // TODO: work out what stays the same for this thread's columns.
  }

  // Each call fills tiles.b with the next rows. The first call's tile begins before k = 0, by
  // `padding` = Tile::padding_for(depth) rows of zeros.
  __device__ void load(Tile::Tiles& tiles, int padding) {
    // TODO: Tile::start_copy<1>(to, from, zeros) copies one value.
    for (int row = 0; row < Tile::kDepth; ++row) tiles.b[row][threadIdx.x] = 0;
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

__global__ void __launch_bounds__(Tile::kThreads, Tile::kLeastBlocks)
    convolve(const __grid_constant__ Problem problem) {
  const Convolution& c = problem.c;
  const Layer& l = c.layer;
  const Position corner = tile_corner(product_of(l), Tile::kRows, Tile::kCols);
  Tile::Sums sums = {};
  Tile::accumulate(sums, {c.weights, l.filters, l.depth(), l.depth()}, corner.row,
                   ImageLoader(problem, corner.col));
  Tile::store_results(corner, sums, [&](int f, int pixel, const float* four) {
    if (f >= l.filters) return;
    // A 16-byte store needs four registers in a row. Adding 0 makes those copies, and lets the
    // compiler put the sums where they do not collide in the register banks.
    store_pixels(c, f, pixel, make_float4(four[0] + 0, four[1] + 0, four[2] + 0, four[3] + 0));
  });
}

void convolve_implicitly(Convolution c) {
  const unsigned tiles = Tile::tiles_of(product_of(c.layer));
  if (tiles > 0) convolve<<<tiles, Tile::kThreads>>>(Problem{c});
  CUDA_CHECK(cudaGetLastError());
}
