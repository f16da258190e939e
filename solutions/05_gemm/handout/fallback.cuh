/// @file
/// A GEMM that is right and very slow. The Hopper steps use it for matrices that TMA cannot copy.
#pragma once

#include "edges.cuh"

template <typename T>
__global__ void multiply_plainly(Gemm<T> g) {
  const size_t first = blockIdx.x * blockDim.x + threadIdx.x;
  for (size_t i = first; i < size_t{1} * g.c.rows * g.c.cols; i += gridDim.x * blockDim.x) {
    float total = 0;
    for (int k = 0; k < g.a.cols; ++k) {
      total += static_cast<float>(g.a(i % g.c.rows, k)) * static_cast<float>(g.b(k, i / g.c.rows));
    }
    store_result(g, i % g.c.rows, i / g.c.rows, total);
  }
}

template <typename T>
void gemm_plainly(Gemm<T> g) {
  multiply_plainly<<<1024, 256>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
