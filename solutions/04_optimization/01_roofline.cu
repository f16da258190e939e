// The counts describe the task, not the kernel: matvec reads x once for each row, but it would not
// have to. A kernel's distance from this floor is what tuning can gain.
#include <algorithm>

#include "04_optimization.hpp"

// BEGIN all
constexpr double kFloatBytes = 4;  // A double, so that no product overflows.

// y is both read and written. At 1/6 flop per byte, memory is the limit on any GPU.
Cost axpy_cost(int n) { return {kFloatBytes * 3 * n, 2.0 * n}; }

// The bytes hardly grow with the degree, so from some degree on arithmetic is the limit.
Cost polynomial_cost(int n, int degree) {
  return {kFloatBytes * (2.0 * n + degree + 1), 2.0 * n * degree};
}

// Each element of the matrix is used once, so no size makes this more than 1/2 flop per byte.
Cost matvec_cost(int rows, int cols) {
  const double elements = static_cast<double>(rows) * cols;
  return {kFloatBytes * (elements + cols + rows), 2 * elements};
}

double floor_seconds(Cost cost, Ceilings ceilings) {
  const double moving = cost.bytes / ceilings.bytes_per_second;
  const double computing = cost.flops / ceilings.flops_per_second;
  return std::max(moving, computing);
}
// END all
