// With each placement of the filter written out as a column, a convolution is a matrix product:
// filters x depth, times depth x pixels. That buys a tuned GEMM, at the price of the columns'
// memory.
#include "images.cuh"

// BEGIN all
constexpr int kThreads = 256;

// A thread for each pixel and channel. Neighboring lanes write neighboring columns.
__global__ void write_columns(Convolution c, Matrix<float> columns) {
  const Layer& l = c.layer;
  const Axes output = l.output();
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int pixel = i % columns.cols;
  const int channel = i / columns.cols;
  if (channel >= l.channels) return;
  const int plane = pixel / output.area() * l.channels + channel;
  const int top = pixel / output.x % output.y * l.stride.y - l.padding.y;
  const int left = pixel % output.x * l.stride.x - l.padding.x;
  for (int r = 0; r < l.taps.y; ++r) {
    for (int s = 0; s < l.taps.x; ++s) {
      const int k = (channel * l.taps.y + r) * l.taps.x + s;  // The order of a filter's weights.
      columns(k, pixel) = input_at(c, plane, top + r * l.dilation.y, left + s * l.dilation.x);
    }
  }
}

// The product is [f][n][y][x], and the result must be [n][f][y][x].
__global__ void reorder(Convolution c, Matrix<float> product) {
  const int area = c.layer.output().area();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= product.rows * product.cols) return;
  const int plane = i / area;
  c.out[i] = product(plane % product.rows, plane / product.rows * area + i % area);
}

void convolve_by_im2col(Convolution c, float* workspace, const Multiply& multiply) {
  const Layer& l = c.layer;
  const int pixels = l.pixels();
  if (pixels == 0) return;
  const int ld = pieces(pixels, 4) * 4;  // Aligned rows let the GEMM use 16-byte accesses.
  const Matrix<float> columns{workspace, l.depth(), pixels, ld};
  const Matrix<float> product{&columns(l.depth(), 0), l.filters, pixels, ld};

  write_columns<<<static_cast<size_t>(pixels) * l.channels / kThreads + 1, kThreads>>>(c, columns);
  // One product for the whole batch, since a single image has too few tiles to fill a GPU.
  multiply({1,
            {c.weights, l.filters, l.depth(), l.depth()},
            {workspace, l.depth(), pixels, ld},
            0,
            product},
           1);
  reorder<<<l.filters * pixels / kThreads + 1, kThreads>>>(c, product);
  CUDA_CHECK(cudaGetLastError());
}
// END all
