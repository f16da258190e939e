#include "nifti/values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace volresample {
namespace {

constexpr size_t kValuesAtOnce = 512;

/// Calls `use` with a zero of that type.
template <typename Use>
auto with_type(Type type, Use use) {
  switch (type) {
    case Type::uint8:
      return use(uint8_t{});
    case Type::int8:
      return use(int8_t{});
    case Type::uint16:
      return use(uint16_t{});
    case Type::int16:
      return use(int16_t{});
    case Type::uint32:
      return use(uint32_t{});
    case Type::int32:
      return use(int32_t{});
    case Type::uint64:
      return use(uint64_t{});
    case Type::int64:
      return use(int64_t{});
    case Type::float32:
      return use(float{});
    default:
      return use(double{});
  }
}

template <typename T>
T saturated(double value) {
  constexpr T kLowest = std::numeric_limits<T>::lowest();
  constexpr T kHighest = std::numeric_limits<T>::max();
  if (std::is_floating_point_v<T> && !std::isfinite(value)) return static_cast<T>(value);
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(kLowest)) return kLowest;
  if (value >= static_cast<double>(kHighest)) return kHighest;
  return static_cast<T>(std::is_integral_v<T> ? std::rint(value) : value);
}

}  // namespace

size_t size_of(Type type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

void swap_bytes(std::byte* values, Type type, size_t count) {
  with_type(type, [&](auto zero) {
    for (size_t i = 0; i < count; ++i) {
      std::reverse(values + i * sizeof zero, values + (i + 1) * sizeof zero);
    }
  });
}

void decode(const std::byte* stored, Encoding from, double* values, size_t count) {
  with_type(from.type, [&](auto value) {
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(&value, stored + i * sizeof value, sizeof value);
      values[i] = static_cast<double>(value) * from.slope + from.intercept;
    }
  });
}

void encode(const double* values, std::byte* stored, Encoding to, size_t count) {
  const bool scaled = to != Encoding{to.type};
  with_type(to.type, [&](auto value) {
    for (size_t i = 0; i < count; ++i) {
      value =
          saturated<decltype(value)>(scaled ? (values[i] - to.intercept) / to.slope : values[i]);
      std::memcpy(stored + i * sizeof value, &value, sizeof value);
    }
  });
}

void convert(const std::byte* in, Encoding from, std::byte* out, Encoding to, size_t count) {
  if (from == to) {
    std::memcpy(out, in, count * size_of(to.type));
    return;
  }
  double values[kValuesAtOnce];
  for (size_t first = 0; first < count; first += kValuesAtOnce) {
    const size_t some = std::min(kValuesAtOnce, count - first);
    decode(in + first * size_of(from.type), from, values, some);
    encode(values, out + first * size_of(to.type), to, some);
  }
}

std::optional<double> first_lost(const std::byte* in, Encoding from, Encoding to, size_t count) {
  const bool wide = from.type == Type::int64 || from.type == Type::uint64;
  for (size_t i = 0; i < count && from != to; ++i) {
    double before = 0;
    double after = 0;
    std::byte stored[sizeof(double)];
    decode(in + i * size_of(from.type), from, &before, 1);
    encode(&before, stored, to, 1);
    decode(stored, to, &after, 1);
    const bool kept = before == after || (std::isnan(before) && std::isnan(after));
    if (!kept || (wide && std::abs(before) >= 0x1p53)) return before;
  }
  return std::nullopt;
}

}  // namespace volresample
