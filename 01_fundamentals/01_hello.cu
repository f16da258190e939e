// A worked example: it already runs. Read it, change it, and see what happens.
#include <cstdio>

#include "01_fundamentals.hpp"

// __global__ makes this a kernel: the host starts it, and every thread of the launch runs it.
__global__ void hello() {
  // All threads run the same code. Only these built-in variables tell them apart.
  printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x);
}

void say_hello(int blocks, int threads_per_block) {
  hello<<<blocks, threads_per_block>>>();
  CUDA_CHECK(cudaGetLastError());  // A launch returns nothing, so ask whether it was accepted.

  // The launch only queued the kernel. Its output arrives when the host waits for it.
  CUDA_CHECK(cudaDeviceSynchronize());
}
