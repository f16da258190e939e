/// @file
/// Decides whether two accesses to the same memory are ordered, and reports those that are not.
#pragma once

#include "runtime/engine/state.hpp"
#include "runtime/engine/timeline.hpp"

namespace cusim {

/// The quick test, which settles nearly all accesses. False means "look closer".
CUSIM_HOT bool surely_ordered(Stamp earlier, const Thread& thread) {
  const Tick tick = earlier.tick();
  if (tick < work_horizon.settled) return true;
  return tick >= thread.block->turn_start &&
         (tick < thread.block->barrier || earlier.thread() == thread.rank);
}

/// Reports a race unless something orders `earlier` before the running thread's access.
void check_closely(Stamp earlier, const Site& site, uintptr_t address, size_t bytes);

/// For a read of a cell whose asynchronous copy nobody has waited for.
void report_early_read(Stamp copy, const Site& site, uintptr_t address);

/// Reports each of the thread's overwrites as a race, or as a note if the value stayed the same.
void judge_overwrites(Thread& thread);
/// To be called once the thread's latest store has certainly happened.
inline void settle_overwrites(Thread& thread) {
  if (!thread.overwrites.empty()) [[unlikely]]
    judge_overwrites(thread);
}

/// Reports the kernel's reads of unwritten memory that no race explains.
void report_unwritten_reads();

/// Checks and records a copy's, a fill's or a host callback's access as the current operation's.
void access_range_in_stream(Region& region, uintptr_t address, size_t bytes, const Site& site);

/// Checks the host's access against the operations that it has not waited for.
void access_range_on_host(Region& region, uintptr_t address, size_t bytes, const Site& site);

}  // namespace cusim
