/// @file
/// The expected result of 02_strided_batch.
#pragma once

#include "../../04_optimization/tests/references.hpp"
#include "07_libraries.hpp"

inline wb::Reference expected_scores(Heads heads, const std::vector<float>& q,
                                     const std::vector<float>& k) {
  wb::Reference expected;
  const double scale = 1 / std::sqrt(heads.width);
  for (int query = 0; query < heads.count * heads.queries; ++query) {
    for (int key = 0; key < heads.keys; ++key) {
      const int k_row = query / heads.queries * heads.keys + key;
      const wb::Expected dot =
          expected_dot(&q[query * heads.width], &k[k_row * heads.width], heads.width);
      expected.push_back({scale * dot.value,
                          scale * (dot.tolerance + wb::rounding_error(4, std::abs(dot.value)))});
    }
  }
  return expected;
}
