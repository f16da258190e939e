/// @file
/// The output's grid, and where its voxels lie in the input.
#pragma once

#include "nifti/header.hpp"

namespace volresample {

struct Geometry {
  Grid grid;
  Affine map;
  Bounds inside;  ///< Other points get the fill value.
  /// Input voxels from one output to the next, along each input axis.
  std::array<double, 3> steps;
};

Geometry plan_geometry(const Grid& input, const Options& options, Warnings& warnings);

/// The input voxels that the outputs in `tile` blend, and `margin` more on each side.
Box inputs_of(const Box& tile, const Affine& map, Index3 margin, Index3 input_size);

}  // namespace volresample
