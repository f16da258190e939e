// Two bugs that small tests on a GPU seldom show: a guard that is off by one, and an index that
// overflows.
#include "01_fundamentals.hpp"

constexpr int kThreads = 128;

__global__ void gather_column(const uint8_t* image, int width, int height, int column,
                              uint8_t* out) {
  const int y = blockIdx.x * blockDim.x + threadIdx.x;
  // BEGIN body
  if (y >= height) return;  // The last row is height - 1.

  // An operand must be widened before the product. By the time that an int product is converted
  // to size_t, it has already overflowed.
  const size_t offset = static_cast<size_t>(y) * width + column;
  // END body
  out[y] = image[offset];
}

void copy_column(const uint8_t* image, int width, int height, int column, uint8_t* out) {
  if (height == 0) return;
  gather_column<<<(height - 1) / kThreads + 1, kThreads>>>(image, width, height, column, out);
  CUDA_CHECK(cudaGetLastError());
}
