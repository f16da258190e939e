// Every thread works out one position of its own from the built-in variables. The hello kernel
// only printed them; from here on they decide which data a thread touches.
#include "01_fundamentals.hpp"

// BEGIN kernel
// Counts through a 3D box as nested loops would, with x innermost.
__device__ size_t flatten(uint3 index, dim3 extent) {
  return (size_t{index.z} * extent.y + index.y) * extent.x + index.x;
}

__global__ void identify(Identity* out) {
  // Each block before this one fills a whole block's worth of positions.
  const size_t threads_per_block = blockDim.x * blockDim.y * blockDim.z;
  const size_t i = flatten(blockIdx, gridDim) * threads_per_block + flatten(threadIdx, blockDim);
  out[i] = Identity{blockIdx, threadIdx};
}
// END kernel

void record_identities(Identity* out, dim3 grid, dim3 block) {
  identify<<<grid, block>>>(out);
  CUDA_CHECK(cudaGetLastError());
}
