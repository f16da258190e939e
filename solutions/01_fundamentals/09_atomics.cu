// So far every thread had an output of its own. Here all threads share one, so each update must
// be atomic: its read, change and write happen with no other thread in between.
#include <climits>

#include "01_fundamentals.hpp"

// BEGIN all
constexpr int kThreads = 256;
constexpr int kValuesPerThread = 16;

__global__ void accumulate(const int* values, int n, int threshold, Summary* summary) {
  // Atomics on one address take turns. So each thread first summarizes its own share.
  int count = 0;
  int maximum = INT_MIN;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const int value = values[i];
    if (value > threshold) ++count;
    maximum = max(maximum, value);
  }
  atomicAdd(&summary->count, count);
  atomicMax(&summary->maximum, maximum);
}

void summarize(const int* values, int n, int threshold, Summary* summary) {
  // The start values are set before the launch. Inside it, no thread could do that safely:
  // other blocks might already have made their updates.
  const Summary start{0, INT_MIN};
  CUDA_CHECK(cudaMemcpy(summary, &start, sizeof start, cudaMemcpyHostToDevice));

  const int blocks = n / (kThreads * kValuesPerThread) + 1;
  accumulate<<<blocks, kThreads>>>(values, n, threshold, summary);
  CUDA_CHECK(cudaGetLastError());
}
// END all
