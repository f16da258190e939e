/// @file
/// Carries a value of up to 8 bytes to the engine and back.
#pragma once

#include <stdint.h>

#include <type_traits>

#include "cusim/qualifiers.h"

namespace cusim {

template <typename T>
CUSIM_INLINE uint64_t to_bits(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <typename T>
CUSIM_INLINE T from_bits(uint64_t bits) {
  T value;
  __builtin_memcpy((void*)&value, &bits, sizeof value);
  return value;
}

/// A parameter of type T from which T is not deduced, so that its argument is converted.
template <typename T>
using As = std::type_identity_t<T>;

}  // namespace cusim
