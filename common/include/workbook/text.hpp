/// @file
/// Joins printable values into a message.
#pragma once

#include <sstream>
#include <string>

namespace wb {

/// The parts as `<<` prints them, with nothing between.
template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

}  // namespace wb
