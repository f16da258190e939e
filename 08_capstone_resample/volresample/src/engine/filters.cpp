#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/engine.hpp"

namespace volresample {
namespace {

using Weights = std::vector<double>;

template <typename Shape>
Weights symmetric(int radius, Shape shape) {
  Weights weights;
  for (int i = -radius; i <= radius; ++i) weights.push_back(shape(std::abs(i)));
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

/// A cubic B-spline passes through the samples if its coefficients undo the blur 1, 4, 1. The
/// inverse of that falls by 2 - sqrt(3) with each voxel, so after 13 it is below a float's
/// rounding. As a plain convolution, it works on tiles and in parallel, which the usual recursion
/// does not.
Weights spline_prefilter() {
  return symmetric(13, [](int distance) { return std::pow(std::sqrt(3.0) - 2, distance); });
}

Weights gaussian(double sigma) {
  return symmetric(static_cast<int>(std::lround(4 * sigma)), [=](int distance) {
    return std::exp(-0.5 * distance * distance / (sigma * sigma));
  });
}

Weights convolved(const Weights& a, const Weights& b) {
  Weights both(a.size() + b.size() - 1);
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) both[i + j] += a[i] * b[j];
  }
  return both;
}

}  // namespace

Filters filters_for(Mode mode, bool antialias, const std::array<double, 3>& steps, Index3 size) {
  Filters filters;
  for (int axis = 0; axis < 3; ++axis) {
    const double sigma = (std::min<double>(steps[axis], size[axis]) - 1) / 2;
    Weights weights = antialias && sigma > 0 ? gaussian(sigma) : Weights{1};
    if (mode == Mode::cubic) weights = convolved(weights, spline_prefilter());
    if (weights.size() > 1) filters[axis].assign(weights.begin(), weights.end());
  }
  return filters;
}

Index3 margin_of(Mode mode, const Filters& filters) {
  const auto along = [&](int axis) {
    return static_cast<int>(filters[axis].size() / 2) + (mode == Mode::cubic ? kSplineBorder : 0);
  };
  return {along(0), along(1), along(2)};
}

}  // namespace volresample
