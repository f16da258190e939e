#include "stopwatch.hpp"

namespace wb {
namespace {

constexpr int kThreads = 256;
constexpr long long kCycles = 1000000;

__global__ void occupy() {
  for (const long long start = clock64(); clock64() - start < kCycles;) __nanosleep(500);
}

}  // namespace

// The kernel takes every place for a thread, so that no other stream's kernel gets a head start.
void hold_device() {
  int multiprocessors = 0;
  int blocks = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, occupy, kThreads, 0));
  occupy<<<multiprocessors * blocks, kThreads>>>();
}

}  // namespace wb
