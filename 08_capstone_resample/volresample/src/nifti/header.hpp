/// @file
/// What a NIfTI header says, whichever version and byte order it has.
#pragma once

#include <span>

#include "nifti/matrix.hpp"
#include "nifti/values.hpp"
#include "space.hpp"
#include "support.hpp"

namespace volresample {

inline constexpr size_t kLongestHeader = 540;

struct Grid {
  Index3 size;
  Matrix affine;  ///< From a voxel's indices to millimeters.
  int space = 2;  ///< NIfTI's code for what those are relative to.
};

struct Header {
  Grid grid;
  Encoding encoding;
  int rank = 3;
  std::array<int64_t, 4> later_sizes{1, 1, 1, 1};  ///< Time, and the three axes after it.
  std::array<double, 4> later_steps{1, 1, 1, 1};
  int time_unit = 0;
  double time_offset = 0;
  int intent = 0;
  std::array<double, 3> intent_parameters{};
  std::string description{};
  std::string tag{};  ///< In the field aux_file.

  // These three describe a file that was read.
  bool swapped = false;
  bool paired = false;  ///< The voxels are in a file of their own.
  uint64_t offset = 0;

  int64_t frames() const {
    return later_sizes[0] * later_sizes[1] * later_sizes[2] * later_sizes[3];
  }
  uint64_t frame_bytes() const { return voxels_in(grid.size) * size_of(encoding.type); }
};

/// `bytes` are the file's first kLongestHeader, or all that it has.
Header parse_header(std::span<const std::byte> bytes, Warnings& warnings);

/// All that precedes the voxels in a single file. It is NIfTI-1 unless an axis is too long for
/// that.
std::vector<std::byte> format_header(const Header& header, Warnings& warnings);

}  // namespace volresample
