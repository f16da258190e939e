/// @file
/// Writes an atomic file, as gzip if its name ends in .gz.
#pragma once

#include "files/atomic_file.hpp"

namespace volresample {

class OutputStream {
 public:
  OutputStream(const Path& path, int threads);

  void write(std::span<const std::byte> bytes);
  void commit();

 private:
  AtomicFile file_;
  bool compressed_;
  int threads_;
  uint64_t checksum_ = 0;
  uint64_t length_ = 0;
};

}  // namespace volresample
