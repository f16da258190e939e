/// @file
/// Collects findings, notes and counts until somebody takes the report.
#pragma once

#include "cusim/report.hpp"
#include "runtime/engine/state.hpp"
#include "runtime/engine/timeline.hpp"

namespace cusim {

/// True the first time that it sees this topic with these code addresses. A fault that a million
/// threads commit is thus described once.
bool first_occurrence(std::string_view topic, uintptr_t pc, uintptr_t other_pc = 0);
bool has_occurred(std::string_view topic, uintptr_t pc, uintptr_t other_pc = 0);

/// Adds a finding, unless one of its kind already names the same lines.
void report(const char* kind, std::string message, std::vector<Party> parties);
/// Adds a note, unless this place already has the same one.
void note(uintptr_t pc, std::string_view message);

void record_launch(const Kernel& kernel, const WorkLabel& label, Measurements measurements);

}  // namespace cusim
