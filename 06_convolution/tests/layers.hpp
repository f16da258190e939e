/// @file
/// What the tests and benchmarks of chapters 06 and 07 know about a layer.
#pragma once

#include <cmath>

#include "../06_convolution.hpp"
#include "workbook/compare.hpp"
#include "workbook/text.hpp"

/// The Multiply that the tests pass.
void multiply_by_chapter_05(Gemm<float> first, int count);

inline std::string describe(const Layer& l) {
  const auto pair = [](Axes axes) { return wb::text(axes.y, " x ", axes.x); };
  return wb::text("batch ", l.batch, ", ", l.channels, " channels of ", pair(l.image), ", ",
                  l.filters, " filters of ", pair(l.taps), ", stride ", pair(l.stride),
                  ", padding ", pair(l.padding), ", dilation ", pair(l.dilation));
}

inline size_t input_count(const Layer& l) {
  return size_t{1} * l.batch * l.channels * l.image.area();
}
inline size_t output_count(const Layer& l) { return size_t{1} * l.filters * l.pixels(); }
inline size_t weight_count(const Layer& l, bool depthwise) {
  return size_t{1} * l.filters * (depthwise ? l.taps.area() : l.depth());
}

struct ExactSum {
  double value = 0;
  double magnitude = 0;  ///< The sum of the terms' absolute values.
};

/// Output number `i`, from the definition.
template <typename Number>
__host__ __device__ ExactSum exact_output(const Layer& l, bool depthwise, const Number* in,
                                          const float* weights, int i) {
  const Axes output = l.output();
  const int f = i / output.area() % l.filters;
  const int n = i / output.area() / l.filters;
  const int channels = depthwise ? 1 : l.channels;
  ExactSum sum;
  for (int k = 0; k < channels * l.taps.area(); ++k) {
    const int channel = depthwise ? f : k / l.taps.area();
    const int y =
        i / output.x % output.y * l.stride.y - l.padding.y + k / l.taps.x % l.taps.y * l.dilation.y;
    const int x = i % output.x * l.stride.x - l.padding.x + k % l.taps.x * l.dilation.x;
    if (y < 0 || y >= l.image.y || x < 0 || x >= l.image.x) continue;
    const double term = double{weights[f * channels * l.taps.area() + k]} *
                        in[((n * l.channels + channel) * l.image.y + y) * l.image.x + x];
    sum.value += term;
    sum.magnitude += term < 0 ? -term : term;
  }
  return sum;
}

/// Along each axis, Winograd's transforms for 4 outputs magnify values below 1 up to 48 times. A
/// term is rounded about 20 times, and the errors of different channels are independent.
inline double winograd_error(const Layer& l) {
  return wb::rounding_error(20, 48 * 48 * std::sqrt(l.channels));
}

/// `slack` is added to the tolerance of a plain sum.
inline wb::Reference expected_convolution(const Layer& l, bool depthwise,
                                          const std::vector<float>& in,
                                          const std::vector<float>& weights, double slack = 0) {
  wb::Reference expected(output_count(l));
  for (size_t i = 0; i < expected.size(); ++i) {
    const ExactSum sum = exact_output(l, depthwise, in.data(), weights.data(), i);
    expected[i] = {sum.value,
                   wb::rounding_error(weights.size() / l.filters + 1, sum.magnitude) + slack};
  }
  return expected;
}

inline wb::Reference with_bias_and_relu(wb::Reference expected, const Layer& l,
                                        const std::vector<float>& bias) {
  for (size_t i = 0; i < expected.size(); ++i) {
    const double biased = expected[i].value + bias[i / l.output().area() % l.filters];
    expected[i] = {biased > 0 ? biased : 0,
                   expected[i].tolerance + wb::rounding_error(2, std::abs(biased) + 1)};
  }
  return expected;
}
