/// @file
/// When each copy and kernel really ran.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace wb {

struct Span {
  const char* kind;  ///< "upload", "download", "copy" or "kernel".
  uint32_t stream;
  uint64_t start_ns;
  uint64_t end_ns;
};

/// Makes the call twice, and returns the second's spans. Empty if CUPTI is missing, or may not be
/// used.
std::vector<Span> trace(const std::function<void()>& run);

}  // namespace wb
