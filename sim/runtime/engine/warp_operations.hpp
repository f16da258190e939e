/// @file
/// Shuffles, votes and `__syncwarp`.
#pragma once

#include "runtime/engine/state.hpp"

namespace cusim {

/// Gives their results to the lanes whose partners have all arrived, and makes them ready.
void complete_warp_operations(Warp& warp);

}  // namespace cusim
