/// @file
/// Every piece of memory that the device knows of.
#pragma once

#include <map>
#include <string>

#include "cusim/space.h"
#include "runtime/engine/shadow.hpp"

namespace cusim {

enum class Origin {
  allocation,    ///< cudaMalloc and its relatives
  registration,  ///< cudaHostRegister
  variable,      ///< `__device__`, `__constant__`, `__managed__` or `__shared__`
};

struct Region {
  uintptr_t begin = 0;
  size_t bytes = 0;
  Space space = Space::global;
  Origin origin = Origin::allocation;
  std::string name;  ///< A variable's name, or the call that allocated.
  uintptr_t allocated_at = 0;
  uintptr_t freed_at = 0;
  bool freed = false;
  bool in_launch = false;  ///< Shared memory that the running kernel uses.
  Shadow shadow{};

  uintptr_t end() const { return begin + bytes; }
  bool holds(uintptr_t address, size_t count) const {
    return address >= begin && address <= end() && count <= end() - address;
  }
  bool host_may_access() const { return space == Space::managed || space == Space::pinned; }
};

inline constexpr size_t kDeviceBytes = size_t{16} << 30;

/// Fresh managed and shared memory hold this byte. Fresh global memory holds zeros.
inline constexpr uint8_t kPoisonByte = 0xcb;

struct AddressRange {
  uintptr_t begin = 0;
  size_t bytes = 0;

  bool holds(uintptr_t address) const { return address - begin < bytes; }
};
/// Allocations lie far apart in one reserved range and never share an address, even over time.
/// So an overrun or a stale pointer cannot land in another allocation by luck.
inline AddressRange arena;

/// The span of all regions outside the arena. It spares most host accesses a lookup.
inline AddressRange outside_arena;

/// Null if there is no room.
Region* allocate_region(size_t bytes, Space space, const char* call, uintptr_t pc);
void free_region(Region& region, uintptr_t pc);
/// Adds memory that the program already owns.
Region& add_region(uintptr_t begin, size_t bytes, Space space, Origin origin, std::string name);

/// The region that holds `address`, freed or not.
Region* find_region(uintptr_t address);
/// The region that an access to `address` most likely meant. Null for plain host memory.
Region* nearest_region(uintptr_t address);

std::map<uintptr_t, Region>& all_regions();
size_t device_bytes_in_use();

/// Such as "__shared__ tile (4096 bytes)".
std::string describe(const Region& region);

}  // namespace cusim
