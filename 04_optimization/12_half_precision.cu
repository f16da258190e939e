// Store a matrix in 16 bits, and multiply by it without losing any more accuracy.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include "04_optimization.hpp"
#include "collectives.cuh"

constexpr int kThreads = 256;

// Narrow is __half or __nv_bfloat16.
template <typename Narrow>
__global__ void round_each(const float* in, Narrow* out, size_t n) {
  // TODO
}

// It is launched with a warp for each row.
template <typename Narrow>
__global__ void multiply(const Narrow* matrix, const Narrow* x, float* y, int rows, int cols) {
  // TODO
}

template <typename Narrow>
void launch_rounding(const float* in, Narrow* out, size_t n) {
  round_each<<<n / kThreads + 1, kThreads>>>(in, out, n);
  CUDA_CHECK(cudaGetLastError());
}

template <typename Narrow>
void launch_product(const Narrow* matrix, const Narrow* x, float* y, int rows, int cols) {
  multiply<<<rows / (kThreads / 32) + 1, kThreads>>>(matrix, x, y, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}

void narrow(const float* in, __half* out, size_t n) { launch_rounding(in, out, n); }
void narrow(const float* in, __nv_bfloat16* out, size_t n) { launch_rounding(in, out, n); }

void multiply_narrow(const __half* matrix, const __half* x, float* y, int rows, int cols) {
  launch_product(matrix, x, y, rows, cols);
}
void multiply_narrow(const __nv_bfloat16* matrix, const __nv_bfloat16* x, float* y, int rows,
                     int cols) {
  launch_product(matrix, x, y, rows, cols);
}
