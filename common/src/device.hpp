/// @file
/// What differs between running tests on the simulator and on a GPU.
#pragma once

#include <functional>
#include <optional>

#include "workbook/testing.hpp"

namespace wb {

/// Calls the student's code and waits for the device. Returns the error that either met.
std::optional<Rejection> call_and_wait(const std::function<void()>& call);

/// The same, but with what else the device can tell. device_sim.cpp or device_gpu.cpp has it.
std::optional<Rejection> call_and_observe(const std::string& situation,
                                          const std::function<void()>& call);

/// Who has done the work so far.
struct Labor {
  size_t kernels = 0;
  uint64_t kernel_bytes = 0;  ///< Loaded from and stored to global memory.
  uint64_t host_bytes = 0;    ///< That the student's host code read one value at a time.
};

/// Empty if the device cannot tell.
std::optional<Labor> labor_observed();

}  // namespace wb
