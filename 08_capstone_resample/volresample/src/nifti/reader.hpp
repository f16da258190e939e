/// @file
/// Reads boxes of voxels from a NIfTI file, one frame after the other.
#pragma once

#include "files/input_stream.hpp"
#include "nifti/header.hpp"

namespace volresample {

Header read_header(const Path& image, Warnings& warnings);

class Reader {
 public:
  /// Refuses a file that is too short for its header, without allocating anything.
  Reader(const Path& image, Warnings& warnings);

  const Header& header() const { return header_; }

  /// Moves to the first frame, or the next. A compressed one is unpacked into memory if it has at
  /// most `memory` bytes, and else into a scratch file in `folder`.
  void next_frame(uint64_t memory, const Path& folder);

  /// With `exactly`, it throws if `as` cannot hold a value.
  void read(const Box& box, Encoding as, bool exactly, std::byte* out, int threads) const;

  /// Throws if the file turns out to be damaged.
  void finish() { stream_.finish(); }

 private:
  void unpack(std::span<std::byte> bytes);
  void read_stored(uint64_t offset, std::span<std::byte> bytes) const;

  Header header_;
  InputStream stream_;
  bool compressed_;
  int64_t frame_ = -1;
  uint64_t unpacked_ = 0;
  Bytes in_memory_;
  Descriptor scratch_;
};

}  // namespace volresample
