/// @file
/// Compares a large result with its float64 reference without leaving the device.
#pragma once

#include <climits>
#include <cmath>

#include "workbook/buffers.hpp"
#include "workbook/compare.hpp"
#include "workbook/text.hpp"

namespace wb {

/// How far a result is from its reference, summed over all elements.
struct DeviceErrors {
  double squared_error = 0;
  double squared_exact = 0;
  unsigned long long first_wrong = ULLONG_MAX;  ///< The first index beyond the tolerance, if any.
};

/// The kernel of errors_of.
static __global__ void add_up_errors(const float* got, const double* exact, size_t n,
                                     double tolerance, DeviceErrors* errors) {
  DeviceErrors own;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const double error = got[i] - exact[i];
    own.squared_error += error * error;
    own.squared_exact += exact[i] * exact[i];
    if (!(fabs(error) <= tolerance) && i < own.first_wrong) own.first_wrong = i;
  }
  atomicAdd(&errors->squared_error, own.squared_error);
  atomicAdd(&errors->squared_exact, own.squared_exact);
  atomicMin(&errors->first_wrong, own.first_wrong);
}

/// Compares all elements. A NaN is beyond any `tolerance`.
inline DeviceErrors errors_of(const DeviceBuffer<float>& got, const DeviceBuffer<double>& exact,
                              double tolerance) {
  const Input errors(std::vector<DeviceErrors>(1));
  add_up_errors<<<1024, 256>>>(got.data(), exact.data(), got.size(), tolerance, errors.data());
  return errors.download()[0];
}

/// Downloads one element.
template <typename T>
T element_of(const DeviceBuffer<T>& buffer, size_t i) {
  T value{};
  CUDA_CHECK(cudaMemcpy(&value, buffer.data() + i, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

/// The norm of the error, over the norm of the reference.
inline double relative_error_of(const DeviceBuffer<float>& got, const DeviceBuffer<double>& exact) {
  const DeviceErrors errors = errors_of(got, exact, 0);
  return std::sqrt(errors.squared_error / errors.squared_exact);
}

/// Each element must be within `tolerance`, and the relative error at most `limit`.
inline Mismatch compare_on_device(const char* name, const DeviceBuffer<float>& got,
                                  const DeviceBuffer<double>& exact, double tolerance,
                                  double limit) {
  const DeviceErrors errors = errors_of(got, exact, tolerance);
  if (const size_t i = errors.first_wrong; i < got.size()) {
    return text(name, "[", i, "] is ", element_of(got, i), "; expected ", element_of(exact, i),
                " (within ", tolerance, ").");
  }
  const double error = std::sqrt(errors.squared_error / errors.squared_exact);
  if (error <= limit) return std::nullopt;
  return text("The relative error of ", name, " is ", error, "; this precision allows ", limit,
              ".");
}

}  // namespace wb
