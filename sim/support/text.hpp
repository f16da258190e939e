/// @file
/// Joins strings and integers into a message.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace cusim {

template <typename Part>
void append_part(std::string& text, const Part& part) {
  if constexpr (std::is_integral_v<Part>) {
    text += std::to_string(part);
  } else {
    text += std::string_view(part);
  }
}

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  (append_part(text, parts), ...);
  return text;
}

}  // namespace cusim
