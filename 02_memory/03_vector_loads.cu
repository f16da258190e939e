// This copy is right and coalesced, and still slower than cudaMemcpy. Move 16 bytes per lane.
// The lesson is in README.md, and the contract in 02_memory.hpp.
#include <algorithm>

#include "02_memory.hpp"

constexpr int kThreads = 512;

__global__ void copy_singly(const float* in, float* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// TODO: write a kernel that copies float4s, and the few floats before and after them.

void copy_floats(const float* in, float* out, size_t n) {
  // TODO: use it whenever the two pointers allow.
  copy_singly<<<n / kThreads + 1, kThreads>>>(in, out, n);
  CUDA_CHECK(cudaGetLastError());
}
