// Add two vectors on the device, with one thread for each element.
// The lesson is in README.md, and the contracts in 01_fundamentals.hpp.
#include "01_fundamentals.hpp"

// A multiple of the warp size, 32, and small enough for several blocks per multiprocessor.
constexpr int kThreads = 256;

__global__ void add(const float* a, const float* b, float* sum, int n) {
  // TODO: find this thread's element, and add it if it exists.
}

void add_on_device(const float* a, const float* b, float* sum, int n) {
  // TODO: launch `add` with enough blocks of kThreads threads. These are device pointers.
}

void add_vectors(const float* a, const float* b, float* sum, int n) {
  // TODO: these are host pointers. Allocate, copy in, call add_on_device, copy out, free.
}
