// A matrix times a vector waits for the matrix, so half the bytes take half the time. Only the
// storage is narrow: each value is widened in a register, and products and sums are floats.
#include "04_optimization.hpp"
#include "collectives.cuh"

constexpr int kThreads = 256;

// BEGIN kernels
template <typename Narrow>
__global__ void round_each(const float* in, Narrow* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = Narrow(in[i]);
}

template <typename Narrow>
__device__ float dot_of_eight(uint4 left, uint4 right) {
  const unsigned words[] = {left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w};
  Narrow values[16];
  memcpy(static_cast<void*>(values), words, sizeof values);  // It is free: all are registers.
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i)
    sum += static_cast<float>(values[i]) * static_cast<float>(values[8 + i]);
  return sum;
}

// A warp for each row.
template <typename Narrow>
__global__ void multiply(const Narrow* matrix, const Narrow* x, float* y, int rows, int cols) {
  const size_t row = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  matrix += row * cols;

  float sum = 0;
  if (cols % 8 == 0) {  // Only then does every row start at a multiple of 16 bytes.
#pragma unroll 4
    for (int i = lane; i < cols / 8; i += 32) {
      sum += dot_of_eight<Narrow>(reinterpret_cast<const uint4*>(matrix)[i],
                                  reinterpret_cast<const uint4*>(x)[i]);
    }
  } else {
    for (int i = lane; i < cols; i += 32)
      sum += static_cast<float>(matrix[i]) * static_cast<float>(x[i]);
  }
  sum = warp_reduce(sum, Sum());
  if (lane == 0) y[row] = sum;
}
// END kernels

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
