/// @file
/// A matrix product in double precision, as a reference.
#pragma once

#include <cstddef>
#include <vector>

namespace wb {

/// The elements of a product, row by row.
struct Product {
  std::vector<double> values;
  std::vector<double> magnitudes;  ///< The same sums, of the terms' absolute values.
};

/// `a` is m x k and `b` is k x n. All three are stored row by row without gaps.
Product multiply(const std::vector<float>& a, const std::vector<float>& b, size_t m, size_t n,
                 size_t k);

}  // namespace wb
