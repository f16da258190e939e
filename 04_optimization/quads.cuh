/// @file
/// 16-byte accesses to an array of any length, for the scans. Positions are multiples of 4.
#pragma once

#include <cuda_runtime.h>

/// The four ints from `at` on. Those past the end are 0.
inline __device__ int4 load_quad(const int* in, size_t at, size_t n) {
  if (at + 4 <= n) return *reinterpret_cast<const int4*>(in + at);
  return make_int4(at < n ? in[at] : 0, at + 1 < n ? in[at + 1] : 0, at + 2 < n ? in[at + 2] : 0,
                   0);
}

/// The quads at `first`, `first + 128` and so on: a lane's part of rows that its warp reads.
template <int kCount>
__device__ void load_quads(int4 (&quads)[kCount], const int* in, size_t first, size_t n) {
  // With no branch between them, all the loads are under way at once.
  if (first + (kCount - 1) * 128 + 4 <= n) {
#pragma unroll
    for (int i = 0; i < kCount; ++i)
      quads[i] = *reinterpret_cast<const int4*>(in + first + i * 128);
  } else {
#pragma unroll
    for (int i = 0; i < kCount; ++i) quads[i] = load_quad(in, first + i * 128, n);
  }
}

/// Leaves out what lies past the end.
inline __device__ void store_quad(int4 quad, int* out, size_t at, size_t n) {
  if (at + 4 <= n) {
    *reinterpret_cast<int4*>(out + at) = quad;
    return;
  }
  if (at < n) out[at] = quad.x;
  if (at + 1 < n) out[at + 1] = quad.y;
  if (at + 2 < n) out[at + 2] = quad.z;
}
