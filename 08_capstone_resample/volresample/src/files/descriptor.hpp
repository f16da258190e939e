/// @file
/// An open file that closes itself.
#pragma once

#include <span>
#include <utility>

#include "support.hpp"

namespace volresample {

class Descriptor {
 public:
  Descriptor() = default;
  /// `name` is for messages.
  Descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}
  Descriptor(Descriptor&& other) noexcept { *this = std::move(other); }
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  /// Refuses all but regular files, so that a pipe cannot make it wait.
  static Descriptor for_reading(const Path& path);
  /// A file without a name, which the system removes when it is closed.
  static Descriptor scratch(const Path& folder);

  int number() const { return number_; }
  uint64_t size() const;
  /// Several threads may read at once.
  void read_at(uint64_t offset, std::span<std::byte> bytes) const;
  void append(std::span<const std::byte> bytes) const;

 private:
  int number_ = -1;
  std::string name_;
};

/// The folder that holds `path`. It is never empty.
Path folder_of(const Path& path);

}  // namespace volresample
