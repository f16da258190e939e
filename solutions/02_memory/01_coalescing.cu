// Both sums read every element once. What matters is which elements the 32 lanes of a warp read at
// the same moment: neighbors in memory, or 32 scattered places.
#include "02_memory.hpp"

constexpr int kThreads = 256;

// BEGIN kernels
constexpr int kWarpsPerBlock = kThreads / 32;

// A thread per column. Each thread jumps a whole row at a time, which would be slow on a CPU. But
// its neighbors make the same jump, so together they read along a row.
__global__ void column_sums(const float* matrix, float* sums, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float sum = 0;
#pragma unroll 16  // Lets a thread have 16 loads under way, instead of waiting for each.
  for (int row = 0; row < rows; ++row) sum += matrix[row * cols + col];
  sums[col] = sum;
}

// A thread per row would put neighboring lanes a whole row apart. So a warp shares each row.
__global__ void row_sums(const float* matrix, float* sums, int rows, int cols) {
  const int row = blockIdx.x * kWarpsPerBlock + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
#pragma unroll 8
  for (int col = lane; col < cols; col += 32) sum += matrix[row * cols + col];
  atomicAdd(&sums[row], sum);  // Chapter 04 shows how lanes add up without going through memory.
}
// END kernels

void sum_columns(const float* matrix, float* sums, int rows, int cols) {
  // BEGIN columns
  if (cols == 0) return;
  column_sums<<<(cols - 1) / kThreads + 1, kThreads>>>(matrix, sums, rows, cols);
  CUDA_CHECK(cudaGetLastError());
  // END columns
}

void sum_rows(const float* matrix, float* sums, int rows, int cols) {
  if (rows == 0) return;
  // BEGIN rows
  CUDA_CHECK(cudaMemset(sums, 0, rows * sizeof(float)));  // The atomics add to what is there.
  row_sums<<<(rows - 1) / kWarpsPerBlock + 1, kThreads>>>(matrix, sums, rows, cols);
  // END rows
  CUDA_CHECK(cudaGetLastError());
}
