/// @file
/// What the host did: its runtime calls, its waits, and how much device memory it held.
#pragma once

#include "cusim/report.hpp"
#include "runtime/engine/timeline.hpp"

namespace cusim {

void record_call(const char* name, uintptr_t pc);
/// Keeps the host's wait for `clock`, unless all of that is known to be over.
void record_wait(const char* name, uintptr_t pc, const Clock& clock);
void record_allocation();

/// Where the recorded calls were made.
std::vector<uintptr_t> call_pcs();
/// Moves what has been recorded into `report`.
void take_host_activity(Report& report);

}  // namespace cusim
