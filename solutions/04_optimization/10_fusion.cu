// Three kernels moved the matrix seven times, since each had to leave its result in memory for the
// next. In one kernel the value stays in a register: two matrices in, one out, and one launch.
#include "04_optimization.hpp"

constexpr int kThreads = 256;

// BEGIN all
constexpr int kPerThread = 4;  // Keeps more loads under way.

// __restrict__ promises that `out` overlaps no input, so loads need not wait for earlier stores.
__global__ void add_clamp_add(const float* __restrict__ in, const float* __restrict__ bias,
                              const float* __restrict__ skip, float* __restrict__ out, unsigned n,
                              unsigned cols) {
  float values[kPerThread] = {};
  const unsigned first = blockIdx.x * kPerThread * kThreads + threadIdx.x;
#pragma unroll
  for (int turn = 0; turn < kPerThread; ++turn) {
    const unsigned i = min(first + turn * kThreads, n - 1);  // Clamping needs no branch.
    values[turn] = fmaxf(in[i] + bias[i % cols], 0) + skip[i];
  }
#pragma unroll
  for (int turn = 0; turn < kPerThread; ++turn) {
    if (first + turn * kThreads < n) out[first + turn * kThreads] = values[turn];
  }
}

void bias_relu_skip(const float* in, const float* bias, const float* skip, float* out, int rows,
                    int cols) {
  const int n = rows * cols;
  if (n == 0) return;
  add_clamp_add<<<(n - 1) / (kPerThread * kThreads) + 1, kThreads>>>(in, bias, skip, out, n, cols);
  CUDA_CHECK(cudaGetLastError());
}
// END all
