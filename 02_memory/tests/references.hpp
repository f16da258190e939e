/// @file
/// Results computed on the host, for the chapter's tests and benchmarks.
#pragma once

#include <algorithm>
#include <cmath>

#include "02_memory.hpp"
#include "workbook/compare.hpp"

/// Adds a term to a sum, and widens its tolerance to match.
inline void add_term(wb::Expected& sum, double term, double relative_error) {
  sum.value += term;
  sum.tolerance += relative_error * std::abs(term);
}

enum class Along { rows, columns };

inline wb::Reference expected_sums(const std::vector<float>& matrix, size_t rows, size_t cols,
                                   Along along) {
  const bool by_row = along == Along::rows;
  const double relative_error = wb::rounding_error(by_row ? cols : rows, 1);
  wb::Reference sums(by_row ? rows : cols);
  for (size_t row = 0; row < rows; ++row) {
    for (size_t col = 0; col < cols; ++col)
      add_term(sums[by_row ? row : col], matrix[row * cols + col], relative_error);
  }
  return sums;
}

/// `fields` holds the particles as eight floats each.
inline wb::Reference expected_fall(const std::vector<float>& fields, double dt) {
  constexpr size_t kZ = 2;
  constexpr size_t kVz = 5;
  wb::Reference expected(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    expected[i].value = fields[i];
    if (i % 8 != kZ) continue;
    const double step = fields[i - kZ + kVz] * dt;
    expected[i] = {fields[i] + step, wb::rounding_error(2, std::abs(fields[i]) + std::abs(step))};
  }
  return expected;
}

inline wb::Reference expected_window_sums(const std::vector<float>& in) {
  const double relative_error = wb::rounding_error(2 * size_t{kRadius}, 1);
  wb::Reference sums(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    const size_t end = std::min(in.size(), i + kRadius + 1);
    for (size_t j = i - std::min<size_t>(i, kRadius); j < end; ++j)
      add_term(sums[i], in[j], relative_error);
  }
  return sums;
}

inline std::vector<float> expected_transpose(const std::vector<float>& in, size_t rows,
                                             size_t cols) {
  constexpr size_t kBand = 16;  // The host has a cache too.
  std::vector<float> out(in.size());
  for (size_t band = 0; band < rows; band += kBand) {
    for (size_t col = 0; col < cols; ++col) {
      for (size_t row = band; row < std::min(rows, band + kBand); ++row)
        out[col * rows + row] = in[row * cols + col];
    }
  }
  return out;
}

inline wb::Reference expected_polynomial(const std::vector<float>& c, const std::vector<float>& x) {
  const double relative_error = wb::rounding_error(2 * c.size(), 1);
  wb::Reference y(x.size());
  for (size_t i = 0; i < x.size(); ++i) {
    double power = 1;
    for (const float coefficient : c) {
      add_term(y[i], coefficient * power, relative_error);
      power *= x[i];
    }
  }
  return y;
}

inline std::vector<float> expected_moving_maximum(const std::vector<float>& in, size_t rows,
                                                  size_t cols) {
  std::vector<float> out(rows * cols, -INFINITY);
  for (size_t i = 0; i < out.size(); ++i) {
    for (size_t k = 0; k < kWindow; ++k) out[i] = std::max(out[i], in[i + k * cols]);
  }
  return out;
}

inline wb::Reference expected_scaled(const std::vector<float>& data, double factor) {
  const double relative_error = wb::rounding_error(1, 1);
  wb::Reference scaled(data.size());
  for (size_t i = 0; i < data.size(); ++i) add_term(scaled[i], data[i] * factor, relative_error);
  return scaled;
}
