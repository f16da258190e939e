// Each multiply-add here takes two loads from global memory. Share them within the block.
// The lesson is in README.md, and the contract in 06_convolution.hpp.
#include "images.cuh"

constexpr int kThreads = 256;

__global__ void convolve(Convolution c) {
  const Layer& l = c.layer;
  const Axes output = l.output();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= l.filters * l.pixels()) return;
  const int left = i % output.x * l.stride.x - l.padding.x;
  const int top = i / output.x % output.y * l.stride.y - l.padding.y;
  const int f = i / output.area() % l.filters;
  const int n = i / output.area() / l.filters;

  float sum = 0;
  for (int channel = 0; channel < l.channels; ++channel) {
    const float* image = c.in + (n * l.channels + channel) * l.image.area();
    const float* filter = c.weights + (f * l.channels + channel) * l.taps.area();
    for (int r = 0; r < l.taps.y; ++r) {
      for (int s = 0; s < l.taps.x; ++s) {
        const int y = top + r * l.dilation.y;
        const int x = left + s * l.dilation.x;
        // The padding is never stored: its terms are just left out.
        if (y < 0 || y >= l.image.y || x < 0 || x >= l.image.x) continue;
        sum += filter[r * l.taps.x + s] * image[y * l.image.x + x];
      }
    }
  }
  c.out[i] = sum;
}

void convolve_in_tiles(Convolution c) {
  convolve<<<c.layer.filters * c.layer.pixels() / kThreads + 1, kThreads>>>(c);
  CUDA_CHECK(cudaGetLastError());
}
