/// @file
/// The chapter's coordinate code, and boxes of voxels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace volresample {

// In this namespace, so that its short names cannot clash with those of a program that links us.
#include "coordinates.hpp"

using Index3 = std::array<int, 3>;

struct Box {
  Index3 first;
  Index3 size;
};

inline Extent extent_of(Index3 size) { return {size[0], size[1], size[2]}; }
inline uint64_t voxels_in(Index3 size) { return extent_of(size).voxels(); }

}  // namespace volresample
