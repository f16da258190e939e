/// @file
/// Reads a file from its start, and unpacks it if its contents are gzip, whatever its name.
#pragma once

#include "files/descriptor.hpp"

struct gzFile_s;

namespace volresample {

class InputStream {
 public:
  explicit InputStream(const Path& path);

  const Descriptor& file() const { return file_; }
  bool is_compressed() const;
  /// Returns less than is asked for only at the end, or where a gzip stream breaks off.
  size_t read(std::span<std::byte> bytes);
  void skip(uint64_t count);
  /// Reads the rest, so that the checksum is compared.
  void finish();

 private:
  Descriptor file_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  bool broke_off_ = false;
};

}  // namespace volresample
