// Write the column sums. Then find out why the row sums, which are right, are slow.
// The lesson is in README.md, and the contracts in 02_memory.hpp.
#include "02_memory.hpp"

constexpr int kThreads = 256;

// TODO: write a kernel for the column sums.

// TODO: make neighboring lanes read neighboring elements.
__global__ void row_sums(const float* matrix, float* sums, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int col = 0; col < cols; ++col) sum += matrix[row * cols + col];
  sums[row] = sum;
}

void sum_columns(const float* matrix, float* sums, int rows, int cols) {
  // TODO: launch your kernel.
}

void sum_rows(const float* matrix, float* sums, int rows, int cols) {
  if (rows == 0) return;
  row_sums<<<(rows - 1) / kThreads + 1, kThreads>>>(matrix, sums, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
