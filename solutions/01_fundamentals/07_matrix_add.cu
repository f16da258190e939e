// Vector add with two coordinates: a 2D grid of 2D blocks covers the matrix, and each axis needs
// its own rounding up and its own guard.
#include "01_fundamentals.hpp"

__global__ void add_2d(const float* a, const float* b, float* sum, int rows, int cols, int stride) {
  // BEGIN kernel
  // x runs along a row, because neighbors in x should be neighbors in memory.
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  // One test of the flat index would not do: past a row's end lies padding, or the next row.
  if (row >= rows || col >= cols) return;

  const int i = row * stride + col;
  sum[i] = a[i] + b[i];
  // END kernel
}

void add_matrices(const float* a, const float* b, float* sum, int rows, int cols, int stride) {
  // BEGIN launch
  if (rows == 0 || cols == 0) return;
  const dim3 block(32, 8);  // Each row of the block is one warp.
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  add_2d<<<grid, block>>>(a, b, sum, rows, cols, stride);
  CUDA_CHECK(cudaGetLastError());
  // END launch
}
