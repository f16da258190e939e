/// @file
/// Judges a step of K-means. Near a tie either center is right, so the labels are checked first,
/// and the centers against those labels.
#pragma once

#include <algorithm>
#include <cmath>

#include "workbook/compare.hpp"
#include "workbook/text.hpp"

constexpr size_t kAxes = 4;

inline double squared_distance(const float* a, const float* b) {
  double sum = 0;
  for (size_t axis = 0; axis < kAxes; ++axis)
    sum += (double{a[axis]} - b[axis]) * (double{a[axis]} - b[axis]);
  return sum;
}

inline wb::Mismatch check_labels(const std::vector<float>& points,
                                 const std::vector<float>& centers,
                                 const std::vector<int>& labels) {
  std::vector<double> distances(centers.size() / kAxes);
  for (size_t i = 0; i < labels.size(); ++i) {
    for (size_t k = 0; k < distances.size(); ++k)
      distances[k] = squared_distance(&points[i * kAxes], &centers[k * kAxes]);
    const auto nearest = std::min_element(distances.begin(), distances.end());
    const auto label = static_cast<size_t>(labels[i]);
    // The slack also allows for |p|^2 - 2 p.c + |c|^2, whose terms are below 16.
    if (label < distances.size() && distances[label] <= *nearest + wb::rounding_error(16, 16))
      continue;
    return wb::text("labels[", i, "] is ", labels[i], "; expected ", nearest - distances.begin(),
                    ".");
  }
  return std::nullopt;
}

inline wb::Mismatch check_kmeans(const std::vector<float>& points, const std::vector<float>& before,
                                 const std::vector<int>& labels, const std::vector<float>& after) {
  if (wb::Mismatch wrong = check_labels(points, before, labels)) return wrong;
  std::vector<double> sums(before.size());
  std::vector<size_t> counts(before.size() / kAxes);
  for (size_t i = 0; i < labels.size(); ++i) {
    ++counts[labels[i]];
    for (size_t axis = 0; axis < kAxes; ++axis)
      sums[labels[i] * kAxes + axis] += points[i * kAxes + axis];
  }
  wb::Reference expected(before.size());
  for (size_t i = 0; i < before.size(); ++i) {
    const size_t count = counts[i / kAxes];
    expected[i] = count == 0 ? wb::Expected{before[i], 0}
                             : wb::Expected{sums[i] / static_cast<double>(count),
                                            wb::rounding_error(count + 2, 1)};
  }
  return wb::compare("centers", after, expected, kAxes);
}
