/// @file
/// Shuffles, votes and `__syncwarp`.
#pragma once

#include "runtime/engine/state.hpp"

namespace cusim {

/// Gives their results to the lanes whose partners have all arrived, and makes them ready.
void complete_warp_operations(Warp& warp);

/// Makes the running thread wait for the other lanes of `meeting`. Returns its result.
uint64_t meet_at(Thread& thread, const Meeting& meeting);

}  // namespace cusim
