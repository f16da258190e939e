// Each launch here doubles the distance that the sums reach, and goes through all the memory.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include "04_optimization.hpp"
#include "quads.cuh"

constexpr int kThreads = 256;

__global__ void add_from_distance(const int* in, int* out, size_t n, size_t distance) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] + (i >= distance ? in[i - distance] : 0);
}

void scan_in_phases(const int* in, int* out, size_t n, void* scratch) {
  // TODO: sum each tile, scan the sums, and scan each tile from its offset.
  if (n == 0) return;
  int* spare = nullptr;
  CUDA_CHECK(cudaMalloc(&spare, n * sizeof(int)));
  add_from_distance<<<n / kThreads + 1, kThreads>>>(in, out, n, 1);
  for (size_t distance = 2; distance < n; distance *= 4) {
    add_from_distance<<<n / kThreads + 1, kThreads>>>(out, spare, n, distance);
    add_from_distance<<<n / kThreads + 1, kThreads>>>(spare, out, n, 2 * distance);
  }
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaFree(spare));
}
