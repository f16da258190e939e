/// @file
/// Runs a kernel: block after block, warp after warp, and each lane until it has to wait.
#pragma once

#include "runtime/engine/state.hpp"

namespace cusim {

/// The most threads that are started and unfinished at once. Only blocks that wait for other
/// blocks make it more than one block's.
inline constexpr uint64_t kMostResidentThreads = 32768;

/// Runs the current operation as a kernel. Returns the error that stopped it, if any.
cudaError_t run_kernel(const LaunchShape& shape, const Closure& closure);

/// Suspends the running thread and files its lane under `state`, one of its warp's masks.
void wait_in(LaneMask Warp::*state);

/// Ends the whole launch from one of its threads, as a fault does on a GPU.
[[noreturn]] void abort_kernel(cudaError_t error);

}  // namespace cusim
