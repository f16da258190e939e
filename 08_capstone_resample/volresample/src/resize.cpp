#include <algorithm>
#include <cmath>

#include "engine/engine.hpp"

namespace volresample {
namespace {

Index3 checked(Size size) {
  const auto [x, y, z] = size.voxels;
  if (std::min({x, y, z}) < 1 || std::max({x, y, z}) > kLongestAxis || x * y > kMostInSlice) {
    throw Error(text("A volume of ", sides(size.voxels), " is not possible. An axis may have 1 to ",
                     kLongestAxis, " voxels, and a slice 2^29."));
  }
  return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
}

}  // namespace

void resize(const float* in, Size from, float* out, Size to, Mode mode, Device device) {
  const Index3 input_size = checked(from);
  const Extent inputs = extent_of(input_size);
  const Extent outputs = extent_of(checked(to));
  if (mode == Mode::cubic &&
      !std::all_of(in, in + inputs.voxels(), [](float v) { return std::isfinite(v); })) {
    throw Error("A voxel is NaN or infinite, which cubic would spread far and wide.");
  }
  const Task task{.mode = mode,
                  .word_bytes = sizeof(float),
                  .in = in,
                  .from = inputs,
                  .out = out,
                  .to = outputs,
                  .map = as_affine(stretched(inputs, outputs)),
                  .inside = kEverywhere,
                  .fill = {},
                  .filters = filters_for(mode, false, {}, input_size)};
  make_engine({.target = to, .device = device})->run(task);
}

}  // namespace volresample
