/// @file
/// The expected result of 11_fft_convolution.
#pragma once

#include <cmath>
#include <numeric>

#include "workbook/compare.hpp"

/// An FFT spreads its error evenly over all outputs. Each of the three transforms rounds a few
/// times at each of its levels, relative to the inputs' norms.
inline wb::Reference expected_signal(const std::vector<float>& signal,
                                     const std::vector<float>& filter) {
  const auto norm = [](const std::vector<float>& v) {
    return std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0));
  };
  const size_t length = signal.size() + filter.size() - 1;
  wb::Reference expected(
      length, {0, wb::rounding_error(10 * std::log2(2 * length), norm(signal) * norm(filter))});
  for (size_t i = 0; i < signal.size(); ++i) {
    for (size_t j = 0; j < filter.size(); ++j)
      expected[i + j].value += double{signal[i]} * filter[j];
  }
  return expected;
}
