/// @file
/// One call of a GEMM: its matrices, laid out as the case says, and the check of its result.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "../05_gemm.hpp"
#include "workbook/product.hpp"
#include "workbook/testing.hpp"

template <typename T>
using GemmFunction = void (*)(Gemm<T>);

struct Case {
  int m;
  int n;
  int k;
  float alpha = 1;
  float beta = 0;
  int round_ld = 1;  ///< Each leading dimension is the next multiple of this.
  int offset = 0;    ///< Elements between an allocation's start and its matrix.

  std::string describe() const {
    return wb::text("M = ", m, ", N = ", n, ", K = ", k, ", alpha = ", alpha, ", beta = ", beta,
                    round_ld > 1 ? wb::text(", ld rounded up to a multiple of ", round_ld) : "",
                    offset > 0 ? ", unaligned pointers" : "");
  }
};

/// Random values that T holds exactly.
template <typename T>
std::vector<float> random_elements(size_t count) {
  std::vector<float> values = wb::random_floats(count);
  for (float& value : values) value = static_cast<float>(T(value));
  return values;
}

/// Tensor cores may cut their sums off instead of rounding them, which doubles the error.
template <typename T>
wb::Reference expected_gemm(const Case& shape, const std::vector<float>& a,
                            const std::vector<float>& b, const std::vector<float>& c) {
  const wb::Product product = wb::multiply(a, b, shape.m, shape.n, shape.k);
  const size_t roundings = (std::is_same_v<T, float> ? 1 : 2) * shape.k + 3;
  wb::Reference expected(c.size());
  for (size_t i = 0; i < c.size(); ++i) {
    const double old = shape.beta == 0 ? 0 : double{shape.beta} * c[i];
    expected[i] = {shape.alpha * product.values[i] + old,
                   wb::rounding_error(
                       roundings, std::abs(shape.alpha) * product.magnitudes[i] + std::abs(old))};
  }
  return expected;
}

/// A matrix whose allocation ends with its last element. The gaps hold `filler`.
template <typename T>
class Stored {
 public:
  Stored(std::vector<float> values, int rows, int cols, const Case& layout, float filler)
      : values_(std::move(values)),
        rows_(rows),
        cols_(cols),
        ld_((cols + layout.round_ld - 1) / layout.round_ld * layout.round_ld),
        offset_(layout.offset),
        buffer_(spread(filler)) {}

  const std::vector<float>& values() const { return values_; }
  const wb::Input<T>& buffer() const { return buffer_; }
  template <typename Element>
  Matrix<Element> view() const {
    return {buffer_.data() + offset_, rows_, cols_, ld_};
  }

  /// The elements as they are now. Rejects the answer if a gap has changed.
  std::vector<float> download() const {
    std::vector<T> now = buffer_.download();
    std::vector<float> elements(values_.size());
    for (size_t i = 0; i < elements.size(); ++i)
      elements[i] = std::exchange(now[place(i)], buffer_.host()[place(i)]);
    if (!now.empty() && std::memcmp(now.data(), buffer_.host().data(), buffer_.bytes()) != 0) {
      wb::reject({"wrong-result", "Memory before C or between its rows was overwritten."});
    }
    return elements;
  }

 private:
  size_t place(size_t i) const { return offset_ + i / cols_ * ld_ + i % cols_; }

  std::vector<T> spread(float filler) const {
    std::vector<T> memory(values_.empty() ? offset_ : place(values_.size() - 1) + 1, T(filler));
    for (size_t i = 0; i < values_.size(); ++i) memory[place(i)] = T(values_[i]);
    return memory;
  }

  std::vector<float> values_;
  int rows_, cols_, ld_, offset_;
  wb::Input<T> buffer_;
};

template <typename T>
struct Operands {
  Gemm<T> gemm() const {
    return {shape.alpha, a.template view<const T>(), b.template view<const T>(), shape.beta,
            c.template view<float>()};
  }

  void check() const {
    wb::expect(wb::compare("C", c.download(),
                           expected_gemm<T>(shape, a.values(), b.values(), c.values()), shape.n));
    wb::expect_unchanged("A", a.buffer());
    wb::expect_unchanged("B", b.buffer());
  }

  Case shape;
  size_t outputs = static_cast<size_t>(shape.m) * shape.n;
  Stored<T> a{random_elements<T>(shape.m * shape.k), shape.m, shape.k, shape, NAN};
  Stored<T> b{random_elements<T>(shape.k * shape.n), shape.k, shape.n, shape, NAN};
  Stored<float> c{shape.beta == 0 ? std::vector<float>(outputs, NAN) : wb::random_floats(outputs),
                  shape.m, shape.n, shape, 7};
};
