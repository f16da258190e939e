// Debug: on a GPU this is right most of the time, and now and then slightly off.
// Run the check, and read what the simulator says. The contract is in 02_memory.hpp.
#include "02_memory.hpp"

// One block for each row, and one thread for each element.
__global__ void smooth(float* matrix, int cols, int steps) {
  __shared__ float row[kMaxCols];
  const int col = threadIdx.x;
  const bool inside = col < cols;
  float value = inside ? matrix[blockIdx.x * cols + col] : 0.0f;

  for (int step = 0; step < steps; ++step) {
    if (inside) row[col] = value;
    __syncthreads();
    if (inside) value = row[max(col - 1, 0)] / 4 + value / 2 + row[min(col + 1, cols - 1)] / 4;
  }
  if (inside) matrix[blockIdx.x * cols + col] = value;
}

void smooth_rows(float* matrix, int rows, int cols, int steps) {
  if (rows == 0) return;
  smooth<<<rows, kMaxCols>>>(matrix, cols, steps);
  CUDA_CHECK(cudaGetLastError());
}
