// The whole GPU shares 256 counters here, and common bytes make long lines.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include <algorithm>

#include "04_optimization.hpp"

constexpr int kThreads = 256;

__global__ void count(const uint8_t* bytes, int* counts, size_t n) {
  // TODO: give each block bins of its own, and many bytes to count in them.
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[bytes[i]], 1);
}

void histogram(const uint8_t* bytes, int* counts, size_t n) {
  CUDA_CHECK(cudaMemsetAsync(counts, 0, kBins * sizeof(int)));
  count<<<n / kThreads + 1, kThreads>>>(bytes, counts, n);
  CUDA_CHECK(cudaGetLastError());
}
