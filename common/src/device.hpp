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

/// How many kernels have run so far, if the device can tell.
std::optional<size_t> kernels_observed();

}  // namespace wb
