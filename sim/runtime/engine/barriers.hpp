/// @file
/// Barriers of a block and of the grid, and the ways in which waiting goes wrong.
#pragma once

#include "runtime/engine/state.hpp"

namespace cusim {

using Blocks = std::vector<std::unique_ptr<Block>>;

/// Lets a block go on whose live threads all wait at `__syncthreads`.
void release_barrier(Block& block);
/// Lets the blocks go on, whose live threads all wait at a grid barrier.
void release_grid_barrier(const Blocks& blocks);

/// For a block whose threads wait for each other in different kinds of barrier.
void report_crossed_waits(const Block& block);
/// For blocks that poll memory which nothing changes.
void report_endless_wait(const Blocks& blocks);

}  // namespace cusim
