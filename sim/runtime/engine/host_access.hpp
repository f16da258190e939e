/// @file
/// What happens at each memory access of host code.
#pragma once

#include <mutex>
#include <unordered_set>

#include "runtime/engine/regions.hpp"

namespace cusim {

/// Host threads take turns in the simulator.
inline std::recursive_mutex simulator_mutex;

/// True while a stream's host function runs. Its accesses are ordered as that stream's are.
inline bool in_host_callback = false;

/// Pages of managed memory that the host has touched while they were on the device.
inline uint64_t host_page_faults = 0;

/// While host work is counted: the pieces of memory that host code has read value by value.
inline std::unordered_set<uintptr_t>* host_pieces = nullptr;
inline constexpr size_t kHostPieceBytes = 32;

void note_host_work(uintptr_t address, size_t bytes);
void check_host_access(uintptr_t address, size_t bytes, Use use, uintptr_t pc);

CUSIM_HOT void host_access(uintptr_t address, size_t bytes, Use use, uintptr_t pc) {
  if (use == Use::read && host_pieces != nullptr) [[unlikely]] {
    note_host_work(address, bytes);
  }
  if (arena.holds(address) || outside_arena.holds(address)) [[unlikely]] {
    check_host_access(address, bytes, use, pc);
  }
}

}  // namespace cusim
