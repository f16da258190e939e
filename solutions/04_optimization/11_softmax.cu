// A block takes a row in batches. The running sum is rescaled whenever the maximum grows, so one
// pass finds both. The last batch is still in registers afterwards, so a row of up to 4096 is read
// once.
#include <cfloat>

#include "04_optimization.hpp"
#include "collectives.cuh"

// BEGIN all
constexpr int kThreads = 256;
constexpr int kPerThread = 16;
constexpr int kBatch = kThreads * kPerThread;

// Minus infinity pads the row: it is never the maximum, and adds 0 to the sum.
__device__ void load_batch(float (&x)[kPerThread], const float* row, int first, int cols) {
#pragma unroll
  for (int i = 0; i < kPerThread; ++i) {
    const int col = first + i * kThreads + threadIdx.x;
    x[i] = col < cols ? row[col] : -INFINITY;
  }
}

// With expf, arithmetic would be the limit on a fast memory. __expf takes two instructions, and is
// off by about one unit in the last place for each unit of its argument.
__global__ void __launch_bounds__(kThreads) softmax(const float* in, float* out, int cols) {
  in += size_t{blockIdx.x} * cols;
  out += size_t{blockIdx.x} * cols;
  const int last = (cols - 1) / kBatch * kBatch;
  float x[kPerThread];

  float largest = -FLT_MAX;  // Finite, because infinity minus infinity is NaN.
  float sum = 0;             // Of exp(x - largest).
#pragma unroll 1
  for (int first = 0; first <= last; first += kBatch) {
    load_batch(x, in, first, cols);
    const float before = largest;
    for (const float value : x) largest = fmaxf(largest, value);
    sum *= __expf(before - largest);
    for (const float value : x) sum += __expf(value - largest);
  }

  // The same rescaling joins the threads.
  const float row_largest = block_reduce(largest, Max(), -FLT_MAX);
  const float scale = 1 / block_reduce(sum * __expf(largest - row_largest), Sum(), 0);

#pragma unroll 1
  for (int first = last; first >= 0; first -= kBatch) {
    if (first != last) load_batch(x, in, first, cols);
#pragma unroll
    for (int i = 0; i < kPerThread; ++i) {
      const int col = first + i * kThreads + threadIdx.x;
      if (col < cols) out[col] = __expf(x[i] - row_largest) * scale;
    }
  }
}
// END all

void softmax_rows(const float* in, float* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  softmax<<<rows, kThreads>>>(in, out, cols);
  CUDA_CHECK(cudaGetLastError());
}
