// A coalesced copy wastes no bytes, but with 4 bytes per lane it has too few under way to keep a
// fast memory busy. A float4 moves 16 per lane, if its address is a multiple of 16.
#include <algorithm>

#include "02_memory.hpp"

constexpr int kThreads = 512;

__global__ void copy_singly(const float* in, float* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i];
}

// BEGIN wide
// Copies `head` floats, then `quads` aligned groups of four, then the tail that is left of n.
__global__ void copy_quads(const float* in, float* out, size_t head, size_t quads, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const auto* in_quads = reinterpret_cast<const float4*>(in + head);
  auto* out_quads = reinterpret_cast<float4*>(out + head);
  if (i < quads) out_quads[i] = in_quads[i];

  // At most three floats are left at each end, and the first threads take them along.
  const size_t tail = head + 4 * quads + i;
  if (i < head) out[i] = in[i];
  if (tail < n) out[tail] = in[tail];
}

// How many floats lie between `pointer` and the next multiple of 16 bytes.
size_t floats_to_boundary(const float* pointer) {
  return (16 - reinterpret_cast<uintptr_t>(pointer) % 16) % 16 / sizeof(float);
}

void copy_floats(const float* in, float* out, size_t n) {
  if (floats_to_boundary(in) == floats_to_boundary(out)) {
    const size_t head = std::min(n, floats_to_boundary(in));
    const size_t quads = (n - head) / 4;
    copy_quads<<<quads / kThreads + 1, kThreads>>>(in, out, head, quads, n);
  } else {
    // No head can align both sides at once.
    copy_singly<<<n / kThreads + 1, kThreads>>>(in, out, n);
  }
  CUDA_CHECK(cudaGetLastError());
}
// END wide
