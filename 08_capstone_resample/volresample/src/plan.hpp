/// @file
/// All that is decided about a file before any voxel is read.
#pragma once

#include "engine/engine.hpp"
#include "geometry.hpp"

namespace volresample {

struct Plan {
  Mode mode;
  Index3 input_size;
  Geometry geometry;
  Filters filters;
  Encoding working;  ///< Of the values that an engine sees.
  std::array<std::byte, 8> fill;
  Header output;

  /// The inputs that a tile of the output depends on.
  Box window_of(const Box& tile) const {
    return inputs_of(tile, geometry.map, margin_of(mode, filters), input_size);
  }
};

Plan make_plan(const Path& image, const Header& input, const Options& options, Warnings& warnings);

/// Cuts `slab` into tiles whose inputs, outputs and intermediate results take at most `bytes`.
void for_each_tile(const Plan& plan, const Box& slab, uint64_t bytes,
                   const std::function<void(const Box&)>& visit);

}  // namespace volresample
