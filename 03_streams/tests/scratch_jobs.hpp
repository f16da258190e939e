/// @file
/// Jobs that need scratch memory, for the test and the benchmark of 07_pools.
#pragma once

#include "relaxing.hpp"

/// Each job relaxes its own stretch of `in` into its scratch memory, and from there into `out`.
inline std::vector<Job> scratch_jobs(const float* in, float* out,
                                     const std::vector<size_t>& sizes) {
  std::vector<Job> jobs;
  for (const size_t n : sizes) {
    jobs.push_back({n * sizeof(float), [=](void* scratch, cudaStream_t stream) {
                      relaxing(in, static_cast<float*>(scratch), n)(stream);
                      relaxing(static_cast<float*>(scratch), out, n)(stream);
                    }});
    in += n;
    out += n;
  }
  return jobs;
}
