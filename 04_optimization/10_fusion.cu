// The end of a neural network's layer, as a framework runs it: one kernel for each operation.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include "04_optimization.hpp"

constexpr int kThreads = 256;

__global__ void add_bias(const float* in, const float* bias, float* out, int n, int cols) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + bias[i % cols];
}

__global__ void relu(float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = fmaxf(out[i], 0);
}

__global__ void add_skip(const float* skip, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += skip[i];
}

void bias_relu_skip(const float* in, const float* bias, const float* skip, float* out, int rows,
                    int cols) {
  // TODO: one kernel.
  const int n = rows * cols;
  add_bias<<<n / kThreads + 1, kThreads>>>(in, bias, out, n, cols);
  relu<<<n / kThreads + 1, kThreads>>>(out, n);
  add_skip<<<n / kThreads + 1, kThreads>>>(skip, out, n);
  CUDA_CHECK(cudaGetLastError());
}
