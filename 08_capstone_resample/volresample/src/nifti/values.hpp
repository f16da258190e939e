/// @file
/// The types that voxels are stored as, and conversions between them.
#pragma once

#include <cstddef>

#include "volresample/volresample.hpp"

namespace volresample {

/// A value is `stored * slope + intercept`.
struct Encoding {
  Type type;
  double slope = 1;
  double intercept = 0;

  bool operator==(const Encoding&) const = default;
};

size_t size_of(Type type);
inline const char* name_of(Type type) { return kTypeNames.at(static_cast<size_t>(type)); }

void swap_bytes(std::byte* values, Type type, size_t count);

void decode(const std::byte* stored, Encoding from, double* values, size_t count);

/// Saturates. Into whole numbers it rounds halves to even, and makes a NaN 0.
void encode(const double* values, std::byte* stored, Encoding to, size_t count);

/// Equal encodings are copied, so that no bit of a 64-bit number is lost.
void convert(const std::byte* in, Encoding from, std::byte* out, Encoding to, size_t count);

/// The first value that `convert` would change, if any.
std::optional<double> first_lost(const std::byte* in, Encoding from, Encoding to, size_t count);

}  // namespace volresample
