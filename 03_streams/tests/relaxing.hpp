/// @file
/// The work that the tests and benchmarks hand out, and its expected result.
#pragma once

#include <cmath>

#include "03_streams.hpp"
#include "workbook/compare.hpp"

/// One launch of the kernel in relax.cuh.
Work relaxing(const float* in, float* out, size_t n, int steps = 1);

/// `first`, then `second`, in one stream.
inline Work followed_by(const Work& first, const Work& second) {
  return [=](cudaStream_t stream) {
    first(stream);
    second(stream);
  };
}

inline Work repeated(const Work& work, int times) {
  return [=](cudaStream_t stream) {
    for (int time = 0; time < times; ++time) work(stream);
  };
}

/// Each step shrinks the distance to the fixed point by the same factor, and rounds at most twice.
inline wb::Reference expected_relaxed(const std::vector<float>& in, int steps) {
  const double factor = 0.9999F;
  const double fixed_point = 0.0001F / (1 - factor);
  const double shrinking = std::pow(factor, steps);
  const double tolerance = wb::rounding_error(2 * steps, 1);
  wb::Reference expected(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    expected[i] = {steps == 0 ? in[i] : fixed_point + (in[i] - fixed_point) * shrinking, tolerance};
  }
  return expected;
}
