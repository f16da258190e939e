// Debug: this worked on its author's test images, and crashes on a microscope's. It has two bugs.
// Run the check, and read what the simulator says. The contract is in 01_fundamentals.hpp.
#include "01_fundamentals.hpp"

constexpr int kThreads = 128;

__global__ void gather_column(const uint8_t* image, int width, int height, int column,
                              uint8_t* out) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  if (y > height) return;

  const size_t offset = y * width + column;
  out[y] = image[offset];
}

void copy_column(const uint8_t* image, int width, int height, int column, uint8_t* out) {
  if (height == 0) return;
  gather_column<<<(height - 1) / kThreads + 1, kThreads>>>(image, width, height, column, out);
  CUDA_CHECK(cudaGetLastError());
}
