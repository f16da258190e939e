/// @file
/// Names the threads, operations and host code that a finding is about.
#pragma once

#include "cusim/report.hpp"
#include "runtime/engine/state.hpp"

namespace cusim {

Party party_of(const Thread& thread, uintptr_t pc);
/// Whoever made the access that left `stamp`.
Party party_of(Stamp stamp);
Party host_party(uintptr_t pc, const char* actor = "the host");

/// Such as "thread 3 of block (1, 2)", "cudaMemcpyAsync" or "the host".
std::string name(const Party& party);

/// Ends the program, because host code called `function`, which only a kernel can.
[[noreturn]] void refuse_on_host(const char* function);

inline Thread& device_thread(const char* function) {
  if (running == nullptr) refuse_on_host(function);
  return *running;
}

}  // namespace cusim
