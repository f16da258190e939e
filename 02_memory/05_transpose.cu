// This transpose reads along rows, so it writes down columns. Make both run along rows.
// The lesson is in README.md, and the contract in 02_memory.hpp.
#include "02_memory.hpp"

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  // TODO: copy a square tile into shared memory, and write it out transposed.
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}

void transpose_tiled(const float* in, float* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  const dim3 block(32, 32);
  const dim3 grid((cols - 1) / block.x + 1, (rows - 1) / block.y + 1);
  transpose<<<grid, block>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
