// All lanes want the same coefficient at the same moment. That is what constant memory is built
// for: its cache hands one value to a whole warp, and leaves the path to global memory to x and y.
#include "02_memory.hpp"

constexpr int kThreads = 256;

// BEGIN all
// At file scope, and with a size that is known when compiling. Only the host can write it.
__constant__ float coefficients[kMaxCoefficients];

__global__ void horner(int count, const float* x, float* y, int n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float value = x[i];
  float sum = 0;
  // Unrolled, each k is known when compiling, and the coefficient becomes an operand of the
  // multiplication. With a k known only at run time, each would need a slow load of its own.
#pragma unroll
  for (int k = kMaxCoefficients - 1; k >= 0; --k) {
    if (k < count) sum = sum * value + coefficients[k];
  }
  y[i] = sum;
}

void evaluate_polynomial(const float* c, int count, const float* x, float* y, int n) {
  // The variable itself names the target. Its address on the host is not its address on the device.
  CUDA_CHECK(cudaMemcpyToSymbol(coefficients, c, count * sizeof(float)));
  horner<<<n / kThreads + 1, kThreads>>>(count, x, y, n);
  CUDA_CHECK(cudaGetLastError());
}
// END all
