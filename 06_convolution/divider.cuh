/// @file
/// Division by a number that is known before the launch, as a multiplication.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

/// A GPU has no instruction that divides integers; `/` takes about twenty.
class Divider {
 public:
  explicit Divider(int divisor) : factor_((uint64_t{1} << 32) / divisor + 1) {}

  /// Exact while `value * divisor` is below 2^32.
  __device__ int quotient(unsigned value) const { return value * factor_ >> 32; }

 private:
  uint64_t factor_;
};
