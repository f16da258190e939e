/// @file
/// A GEMM that is right and very slow. The Hopper steps use it for matrices that TMA cannot copy.
#pragma once

#include "edges.cuh"

template <typename T>
__global__ void multiply_plainly(Gemm<T> g) {
  for (size_t i = threadIdx.x; i < size_t{1} * g.c.rows * g.c.cols; i += blockDim.x) {
    float total = 0;
    for (int k = 0; k < g.a.cols; ++k) {
      total += static_cast<float>(g.a(i / g.c.cols, k)) * static_cast<float>(g.b(k, i % g.c.cols));
    }
    store_result(g, i / g.c.cols, i % g.c.cols, total);
  }
}

template <typename T>
void gemm_plainly(Gemm<T> g) {
  multiply_plainly<<<1, 1024>>>(g);
  CUDA_CHECK(cudaGetLastError());
}
