/// @file
/// What happens at each memory access of host code.
#pragma once

#include <mutex>

#include "runtime/engine/regions.hpp"

namespace cusim {

/// Host threads take turns in the simulator.
inline std::recursive_mutex simulator_mutex;

/// True while a stream's host function runs. Its accesses are ordered as that stream's are.
inline bool in_host_callback = false;

/// Pages of managed memory that the host has touched while they were on the device.
inline uint64_t host_page_faults = 0;

void check_host_access(uintptr_t address, size_t bytes, Use use, uintptr_t pc);

CUSIM_HOT void host_access(uintptr_t address, size_t bytes, Use use, uintptr_t pc) {
  if (arena.holds(address) || outside_arena.holds(address)) [[unlikely]] {
    check_host_access(address, bytes, use, pc);
  }
}

}  // namespace cusim
