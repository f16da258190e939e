#include "geometry.hpp"

#include <algorithm>
#include <cmath>

#include "nifti/reader.hpp"

namespace volresample {
namespace {

constexpr double kSizeAllowance = 1e-6;
constexpr double kStepNoise = 3e-7;   // Relative: a few roundings of a float.
constexpr double kShiftNoise = 1e-5;  // In voxels.
constexpr int kLargestDenominator = 16;

/// A header stores 0.8 as 0.80000001, but whoever asks for 1.6 means exactly twice that. Without
/// this, noise would decide each tie, and give weight to neighbors that should have none.
double simplified(double value, double noise) {
  for (int denominator = 1; denominator <= kLargestDenominator; ++denominator) {
    const double fraction = std::round(value * denominator) / denominator;
    if (std::abs(value - fraction) <= noise) return fraction;
  }
  return value;
}

/// Rounds up, for the reason given at `stretched`.
Position position_of(double voxels) { return static_cast<Position>(std::ceil(voxels * kVoxel)); }

Line line_with_step(double step, int from, int to) {
  if (to == 1) step = std::min(step, 2.0 * from + 1);  // Anywhere beyond is clamped alike.
  const Position fixed = position_of(simplified(step, kStepNoise * step));
  return {(fixed - kVoxel + 1) >> 1, fixed};
}

Index3 checked_size(const std::array<double, 3>& size) {
  if (std::ranges::max(size) > kLongestAxis) {
    throw Error(text("The output would be too large: ", sides(size),
                     " voxels. The limit along an axis is ", kLongestAxis, "."));
  }
  return {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2])};
}

Geometry scaled(const Grid& input, Index3 size, const std::array<double, 3>& steps,
                const Scaling& map) {
  Matrix to_input{};
  for (int axis = 0; axis < 3; ++axis) {
    to_input[axis][axis] = steps[axis];
    to_input[axis][3] = (steps[axis] - 1) / 2;
  }
  return {{size, compose(input.affine, to_input), input.space}, as_affine(map), kEverywhere, steps};
}

Geometry geometry_for(const Spacing& target, const Grid& input, Warnings& /*warnings*/) {
  std::array<double, 3> steps{};
  std::array<double, 3> wanted{};
  for (int axis = 0; axis < 3; ++axis) {
    const int voxels = input.size[axis];
    steps[axis] = voxels == 1 ? 1 : target.millimeters[axis] / column_length(input.affine, axis);
    wanted[axis] = std::max(1.0, std::floor(voxels / steps[axis] * (1 + kSizeAllowance) + 0.5));
  }
  const Index3 size = checked_size(wanted);
  const auto line = [&](int axis) {
    return line_with_step(steps[axis], input.size[axis], size[axis]);
  };
  return scaled(input, size, steps, {line(0), line(1), line(2)});
}

Geometry geometry_for(const Size& target, const Grid& input, Warnings& /*warnings*/) {
  std::array<double, 3> steps{};
  std::array<double, 3> wanted{};
  for (int axis = 0; axis < 3; ++axis) {
    wanted[axis] = static_cast<double>(target.voxels[axis]);
    steps[axis] = input.size[axis] / wanted[axis];
  }
  const Index3 size = checked_size(wanted);
  return scaled(input, size, steps, stretched(extent_of(input.size), extent_of(size)));
}

/// The smallest bounds, with both ends included, around the points of a tile.
Bounds reach_of(const Box& tile, const Affine& map) {
  Bounds reach{kEverywhere.high, kEverywhere.low};
  for (int corner = 0; corner < 8; ++corner) {
    const auto at = [&](int axis) {
      return tile.first[axis] + (corner >> axis & 1) * (tile.size[axis] - 1);
    };
    const Point point = map.at(at(0), at(1), at(2));
    for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
      reach.low.*axis = std::min(reach.low.*axis, point.*axis);
      reach.high.*axis = std::max(reach.high.*axis, point.*axis);
    }
  }
  return reach;
}

Geometry geometry_for(const Like& target, const Grid& input, Warnings& warnings) {
  Warnings about_reference;
  Geometry geometry{.grid = read_header(target.reference, about_reference).grid,
                    .inside = bounds_of(extent_of(input.size))};
  for (const std::string& warning : about_reference)
    warnings.push_back("In the reference: " + warning);

  const Matrix m = compose(inverse(input.affine), geometry.grid.affine);
  for (int axis = 0; axis < 3; ++axis) {
    double farthest = std::abs(m[axis][3]);
    for (int k = 0; k < 3; ++k) farthest += std::abs(m[axis][k]) * geometry.grid.size[k];
    if (!(farthest < 2 * kLongestAxis))
      throw Error("The reference lies millions of voxels away from the input.");
    geometry.steps[axis] = std::hypot(m[axis][0], m[axis][1], m[axis][2]);
  }
  const auto column = [&](int k) {
    const double noise = k == 3 ? kShiftNoise : kStepNoise * column_length(m, k);
    const auto entry = [&](int axis) { return position_of(simplified(m[axis][k], noise)); };
    return Point{entry(0), entry(1), entry(2)};
  };
  geometry.map = {column(3), column(0), column(1), column(2)};

  const Bounds reach = reach_of({{}, geometry.grid.size}, geometry.map);
  const auto misses = [&](Position Point::*axis) {
    return reach.high.*axis < geometry.inside.low.*axis ||
           reach.low.*axis >= geometry.inside.high.*axis;
  };
  if (misses(&Point::x) || misses(&Point::y) || misses(&Point::z)) {
    warnings.emplace_back("The reference does not overlap the input, so the output is all fill.");
  }
  return geometry;
}

}  // namespace

Geometry plan_geometry(const Grid& input, const Options& options, Warnings& warnings) {
  return std::visit([&](const auto& target) { return geometry_for(target, input, warnings); },
                    options.target);
}

Box inputs_of(const Box& tile, const Affine& map, Index3 margin, Index3 input_size) {
  const auto [low, high] = reach_of(tile, map);
  const std::array lowest{low.x, low.y, low.z};
  const std::array highest{high.x, high.y, high.z};
  Box window{};
  for (int axis = 0; axis < 3; ++axis) {
    const int size = input_size[axis];
    window.first[axis] = clamped(taps_at(lowest[axis], size).low - margin[axis], size);
    const int last = clamped(taps_at(highest[axis], size).high + margin[axis], size);
    window.size[axis] = last - window.first[axis] + 1;
  }
  return window;
}

}  // namespace volresample
