// Matrix add's 2D indexing on a picture. What is new is that input and output differ in layout:
// a pixel takes three bytes in one, and one byte in the other.
#include "01_fundamentals.hpp"

// BEGIN all
__global__ void grayscale(const uint8_t* rgb, uint8_t* grey, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int pixel = y * width + x;
  const uint8_t* color = rgb + 3 * pixel;
  // The f matters: without it these are doubles, which most GPUs compute far more slowly.
  const float brightness = 0.299f * color[0] + 0.587f * color[1] + 0.114f * color[2];
  grey[pixel] = static_cast<uint8_t>(rintf(brightness));  // A cast alone would round down.
}

void to_grayscale(const uint8_t* rgb, uint8_t* grey, int width, int height) {
  if (width == 0 || height == 0) return;
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  grayscale<<<grid, block>>>(rgb, grey, width, height);
  CUDA_CHECK(cudaGetLastError());
}
// END all
