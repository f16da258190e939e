/// @file
/// Stream-ordered allocation.
#pragma once

#include "runtime/engine/regions.hpp"

namespace cusim {

/// Takes `region` off its pool's account, if it came from one.
void return_to_pool(const Region& region);

}  // namespace cusim
