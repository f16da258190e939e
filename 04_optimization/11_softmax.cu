// This softmax reads each row three times: for the maximum, for the sum, and for the result.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include <cfloat>

#include "04_optimization.hpp"
#include "collectives.cuh"

constexpr int kThreads = 256;

__global__ void softmax(const float* in, float* out, int cols) {
  in += size_t{blockIdx.x} * cols;
  out += size_t{blockIdx.x} * cols;

  // TODO: find the maximum and the sum in one loop.
  float largest = -FLT_MAX;
  for (int col = threadIdx.x; col < cols; col += kThreads) largest = fmaxf(largest, in[col]);
  largest = block_reduce(largest, Max(), -FLT_MAX);

  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += kThreads) sum += expf(in[col] - largest);
  sum = block_reduce(sum, Sum(), 0);

  for (int col = threadIdx.x; col < cols; col += kThreads) out[col] = expf(in[col] - largest) / sum;
}

void softmax_rows(const float* in, float* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  softmax<<<rows, kThreads>>>(in, out, cols);
  CUDA_CHECK(cudaGetLastError());
}
