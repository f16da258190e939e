// In Winograd's basis, a 4 x 4 tile of outputs takes 36 products for each channel instead of 144.
// Each of the 36 points is a GEMM of its own, which sums over the channels: filters x channels,
// times channels x tiles.
#include "images.cuh"
#include "winograd.cuh"

// BEGIN all
constexpr int kThreads = 128;
constexpr int kPoints = 36;

// The matrices of all 36 points, one behind the other.
struct Stack {
  Matrix<float> first;

  __host__ __device__ float& operator()(int point, int row, int col) const {
    return first(point * first.rows + row, col);
  }
  Matrix<const float> input() const { return {first.data, first.rows, first.cols, first.ld}; }
  unsigned blocks() const { return static_cast<size_t>(first.rows) * first.cols / kThreads + 1; }
};

// Each kernel has a thread for each row and column of its stack, with lanes along the rows.
__device__ Position own_element(const Stack& stack) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  return {static_cast<int>(i / stack.first.cols), static_cast<int>(i % stack.first.cols)};
}

struct OutputTile {
  int n;
  int top;
  int left;
};

__device__ OutputTile locate(const Layer& l, int tile) {
  const int across = pieces(l.output().x, 4);
  const int down = pieces(l.output().y, 4);
  return {tile / across / down, tile / across % down * 4, tile % across * 4};
}

__global__ void transform_filters(Convolution c, Stack filters) {
  const Position own = own_element(filters);  // A filter and a channel.
  if (own.row >= c.layer.filters) return;
  const float* taps = c.weights + (own.row * c.layer.channels + own.col) * 9;
  transform_square<FilterTransform>(
      [&](int r, int s) { return taps[3 * r + s]; },
      [&](int y, int x, float value) { filters(6 * y + x, own.row, own.col) = value; });
}

__global__ void transform_inputs(Convolution c, Stack inputs) {
  const Layer& l = c.layer;
  const Position own = own_element(inputs);  // A channel and a tile.
  if (own.row >= l.channels) return;
  const OutputTile tile = locate(l, own.col);
  const int plane = tile.n * l.channels + own.row;
  const int top = tile.top - l.padding.y;
  const int left = tile.left - l.padding.x;
  transform_square<InputTransform>(
      [&](int y, int x) { return input_at(c, plane, top + y, left + x); },
      [&](int y, int x, float value) { inputs(6 * y + x, own.row, own.col) = value; });
}

__global__ void transform_outputs(Convolution c, Stack products) {
  const Layer& l = c.layer;
  const Position own = own_element(products);  // A filter and a tile.
  if (own.row >= l.filters) return;
  const OutputTile tile = locate(l, own.col);
  const Axes output = l.output();
  float* corner =
      c.out + ((tile.n * l.filters + own.row) * output.y + tile.top) * output.x + tile.left;
  transform_square<OutputTransform>(
      [&](int y, int x) { return products(6 * y + x, own.row, own.col); },
      [&](int y, int x, float value) {
        if (is_inside(output, tile.top + y, tile.left + x)) corner[y * output.x + x] = value;
      });
}

void convolve_by_winograd(Convolution c, float* workspace, const Multiply& multiply) {
  const Layer& l = c.layer;
  if (l.taps != Axes{3, 3} || l.stride != Axes{1, 1} || l.dilation != Axes{1, 1}) {
    throw std::invalid_argument("Winograd's method needs 3 x 3 taps, and stride and dilation 1.");
  }
  const int tiles = l.batch * pieces(l.output().y, 4) * pieces(l.output().x, 4);
  if (tiles == 0) return;
  const int ld = pieces(tiles, 4) * 4;  // Aligned rows let the GEMM use 16-byte accesses.
  const Stack inputs{{workspace, l.channels, tiles, ld}};
  const Stack products{{&inputs(kPoints, 0, 0), l.filters, tiles, ld}};
  const Stack filters{{&products(kPoints, 0, 0), l.filters, l.channels, l.channels}};

  transform_filters<<<filters.blocks(), kThreads>>>(c, filters);
  transform_inputs<<<inputs.blocks(), kThreads>>>(c, inputs);
  multiply({1, filters.input(), inputs.input(), 0, products.first}, kPoints);
  transform_outputs<<<products.blocks(), kThreads>>>(c, products);
  CUDA_CHECK(cudaGetLastError());
}
// END all
