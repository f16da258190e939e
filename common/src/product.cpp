#include "workbook/product.hpp"

#include <cmath>

namespace wb {

Product multiply(const std::vector<float>& a, const std::vector<float>& b, size_t m, size_t n,
                 size_t k) {
  Product product{std::vector<double>(m * n), std::vector<double>(m * n)};
  for (size_t row = 0; row < m; ++row) {
    for (size_t inner = 0; inner < k; ++inner) {
      const double factor = a[row * k + inner];
      for (size_t col = 0; col < n; ++col) {
        const double term = factor * b[inner * n + col];
        product.values[row * n + col] += term;
        product.magnitudes[row * n + col] += std::abs(term);
      }
    }
  }
  return product;
}

}  // namespace wb
