/// @file
/// Tells from a result's error in which precision it was computed.
#pragma once

#include <cmath>

#include "workbook/compare.hpp"
#include "workbook/text.hpp"

/// The norm of the error, over the norm of the reference.
inline double relative_error(const std::vector<float>& got, const wb::Reference& expected) {
  double error = 0;
  double exact = 0;
  for (size_t i = 0; i < got.size(); ++i) {
    error += std::pow(got[i] - expected[i].value, 2);
    exact += std::pow(expected[i].value, 2);
  }
  return std::sqrt(error / exact);
}

/// A sum's tolerance allows for the worst case, which TF32 may still meet. This does not.
inline wb::Mismatch compare_in_fp32(const char* name, const std::vector<float>& got,
                                    const wb::Reference& expected) {
  if (wb::Mismatch wrong = wb::compare(name, got, expected)) return wrong;
  const double error = relative_error(got, expected);
  if (!(error > 5e-5)) return std::nullopt;
  return wb::text("The relative error of ", name, " is ", error, ", which is too much for FP32.");
}
