#include "sum_contest.cuh"

namespace solution {
#include "04_optimization/04_tree_reduction.cu"
}

static __global__ void add_each(const float* in, float* sum) {
  atomicAdd(sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

static void sum_by_atomics(const float* in, float* sum, size_t n) {
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(float)));
  add_each<<<n / 256, 256>>>(in, sum);
}

void wb::run_benchmark() {
  time_sum(1 << 25, "an atomic for each", sum_by_atomics, sum_by_tree, solution::sum_by_tree);
}
