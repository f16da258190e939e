// Add two matrices whose rows have gaps between them, with a 2D grid.
// The lesson is in README.md, and the contract in 01_fundamentals.hpp.
#include "01_fundamentals.hpp"

__global__ void add_2d(const float* a, const float* b, float* sum, int rows, int cols, int stride) {
  // TODO: find this thread's row and column, and add that element if it exists.
}

void add_matrices(const float* a, const float* b, float* sum, int rows, int cols, int stride) {
  // TODO: choose a dim3 block, cover the matrix with a dim3 grid, and launch add_2d.
}
