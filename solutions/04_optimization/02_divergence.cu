// With a thread for each element, every warp ran both loops, with half its lanes idle in each. A
// thread for each pair runs both too, but all its lanes work.
#include "04_optimization.hpp"

constexpr int kThreads = 256;

__device__ float polynomial_of(float x, const float* c, int terms) {
  float value = 0;
  for (int term = 0; term < terms; ++term) value = value * x + c[term];
  return value;
}

__device__ float product_of(float x, const float* c, int terms) {
  float value = 1;
  for (int term = 0; term < terms; ++term) value *= 1 + c[term] * x;
  return value;
}

// BEGIN kernel
__global__ void shape(const float* in, float* out, int n, const float* c, int terms) {
  const size_t even = 2 * (size_t{blockIdx.x} * blockDim.x + threadIdx.x);
  const size_t odd = even + 1;
  // These branches split only the one warp at the end of the array.
  if (even < n) out[even] = polynomial_of(in[even], c, terms);
  if (odd < n) out[odd] = product_of(in[odd], c, terms);
}

void shape_channels(const float* in, float* out, int n, const float* c, int terms) {
  shape<<<n / (2 * kThreads) + 1, kThreads>>>(in, out, n, c, terms);
  CUDA_CHECK(cudaGetLastError());
}
// END kernel
