// Remove the bank conflicts again, this time without making the tile any larger.
// The lesson is in README.md, and the contract in 02_memory.hpp.
#include "02_memory.hpp"

constexpr int kTile = 64;
// A block has fewer threads than the tile has elements, so each thread has 8 loads under way.
constexpr int kBlockRows = 8;

// Where element `col` of the tile's row `row` is kept within that row.
// TODO: shuffle each row differently, so that a column is spread over all banks.
__device__ int swizzle(int row, int col) { return col; }

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[kTile][kTile];
  const int first_row = blockIdx.x * kTile;
  const int first_col = blockIdx.y * kTile;
  const int x = threadIdx.x;  // Neighboring lanes differ in x, so x is always the global column.

#pragma unroll
  for (int band = 0; band < kTile; band += kBlockRows) {
    const int y = band + threadIdx.y;
    const int row = first_row + y;
    const int col = first_col + x;
    if (row < rows && col < cols) tile[y][swizzle(y, x)] = in[row * cols + col];
  }
  __syncthreads();  // Each thread stores elements that other warps loaded.

#pragma unroll
  for (int band = 0; band < kTile; band += kBlockRows) {
    const int y = band + threadIdx.y;
    const int out_row = first_col + y;
    const int out_col = first_row + x;
    if (out_row < cols && out_col < rows) out[out_row * rows + out_col] = tile[x][swizzle(x, y)];
  }
}

void transpose_swizzled(const float* in, float* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  // Consecutive blocks go down the input, so that they write side by side in the output.
  const dim3 grid((rows - 1) / kTile + 1, (cols - 1) / kTile + 1);
  transpose<<<grid, dim3(kTile, kBlockRows)>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}
