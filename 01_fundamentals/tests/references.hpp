/// @file
/// Results in double precision, for the chapter's tests and benchmarks.
#pragma once

#include <cmath>

#include "workbook/compare.hpp"

/// `scale * x + y`, which takes one rounding if the scale is 1 and at most two otherwise.
inline wb::Reference scaled_sum(double scale, const std::vector<float>& x,
                                const std::vector<float>& y) {
  const double relative_error = wb::rounding_error(scale == 1 ? 1 : 2, 1);
  wb::Reference expected(x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    expected[i] = {scale * x[i] + y[i], relative_error * (std::abs(scale * x[i]) + std::abs(y[i]))};
  }
  return expected;
}
