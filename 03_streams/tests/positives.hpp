/// @file
/// The expected result of 12_debug_hidden_wait.
#pragma once

#include <vector>

inline std::vector<int> expected_positives(const std::vector<float>& values, size_t n) {
  std::vector<int> counts(values.size() / n);
  for (size_t i = 0; i < values.size(); ++i) counts[i / n] += values[i] > 0 ? 1 : 0;
  return counts;
}
