/// @file
/// Shared memory. Each `__shared__` variable exists once, and holds the running block's contents.
#pragma once

#include "runtime/engine/state.hpp"

namespace cusim {

void open_shared_memory();
void close_shared_memory();

/// Counts `region` as part of the running kernel's shared memory.
void include_in_launch(Region& region);

/// Gives `block` the contents that it parked, or unwritten memory if it is new.
void restore_shared(Block& block);
void park_shared(Block& block);

}  // namespace cusim
