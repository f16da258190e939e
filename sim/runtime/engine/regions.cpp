#include "runtime/engine/regions.hpp"

#include <sys/mman.h>

#include <cstdio>
#include <cstring>

#include "cusim/engine.h"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;
constexpr size_t kDenseBytes = 256 * kMebibyte;  // Anything larger may go mostly unused.
constexpr int kMapping = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::map<uintptr_t, Region> regions;
size_t arena_used = 0;
size_t device_bytes = 0;

size_t round_to_mebibytes(size_t bytes) { return (bytes + kMebibyte - 1) / kMebibyte * kMebibyte; }

void reserve_arena() {
  for (size_t bytes = size_t{1} << 45; arena.bytes == 0 && bytes > kMebibyte; bytes /= 2) {
    void* begin = mmap(nullptr, bytes, PROT_NONE, kMapping, -1, 0);
    if (begin != MAP_FAILED) arena = {reinterpret_cast<uintptr_t>(begin), bytes};
  }
}

void widen_outside_span(uintptr_t begin, uintptr_t end) {
  if (outside_arena.bytes != 0) {
    end = std::max(end, outside_arena.begin + outside_arena.bytes);
    begin = std::min(begin, outside_arena.begin);
  }
  outside_arena = {begin, end - begin};
}

size_t distance(const Region& region, uintptr_t address) {
  if (address < region.begin) return region.begin - address;
  return address < region.end() ? 0 : address - region.end() + 1;
}

bool could_be_meant(const Region& region, uintptr_t address) {
  if (arena.holds(address) || region.origin == Origin::allocation) {
    return arena.holds(address) && region.origin == Origin::allocation;
  }
  if (region.space == Space::shared) return distance(region, address) <= kSharedGuardBytes;
  return distance(region, address) <= (region.origin == Origin::variable ? kPageBytes : 0);
}

}  // namespace

Region* allocate_region(size_t bytes, Space space, const char* call, uintptr_t pc) {
  if (bytes > kDeviceBytes - (space == Space::global ? device_bytes : 0)) return nullptr;
  reserve_arena();
  // An int index that overflows lands 2^31 elements early: within four times the array's size.
  const size_t gap = round_to_mebibytes(std::max<size_t>(4 * bytes, 1));
  const size_t span = gap + round_to_mebibytes(bytes) + gap;
  if (span > arena.bytes - arena_used) return nullptr;
  const uintptr_t begin = arena.begin + arena_used + gap;
  auto* data = reinterpret_cast<void*>(begin);
  if (mprotect(data, round_to_mebibytes(bytes), PROT_READ | PROT_WRITE) != 0) return nullptr;

  // Large pages make first touches much cheaper, but waste memory on a huge, sparse array.
  if (bytes <= kDenseBytes) madvise(data, bytes, MADV_HUGEPAGE);
  arena_used += span;
  if (space == Space::global) device_bytes += bytes;
  if (space == Space::managed && bytes <= kDenseBytes) std::memset(data, kPoisonByte, bytes);
  Region& region = add_region(begin, bytes, space, Origin::allocation, call);
  region.allocated_at = pc;
  return &region;
}

void free_region(Region& region, uintptr_t pc) {
  forget_site_regions();
  if (region.origin == Origin::registration) {
    const uintptr_t begin = region.begin;
    regions.erase(begin);
    return;
  }
  if (region.space == Space::global) device_bytes -= region.bytes;
  // Gives the pages back, and keeps the addresses reserved.
  auto* data = reinterpret_cast<void*>(region.begin);
  if (mmap(data, round_to_mebibytes(region.bytes), PROT_NONE, kMapping | MAP_FIXED, -1, 0) !=
      data) {
    std::perror("simulator: cannot release freed memory");
  }
  region.freed = true;
  region.freed_at = pc;
  region.shadow = Shadow();
}

Region& add_region(uintptr_t begin, size_t bytes, Space space, Origin origin, std::string name) {
  if (origin != Origin::allocation && space != Space::shared) {
    widen_outside_span(begin, begin + bytes);
  }
  return regions[begin] = Region{.begin = begin,
                                 .bytes = bytes,
                                 .space = space,
                                 .origin = origin,
                                 .name = std::move(name),
                                 .shadow = Shadow(begin, bytes)};
}

Region* find_region(uintptr_t address) {
  const auto next = regions.upper_bound(address);
  if (next == regions.begin()) return nullptr;
  Region& region = std::prev(next)->second;
  return region.holds(address, 1) ? &region : nullptr;
}

Region* nearest_region(uintptr_t address) {
  Region* nearest = nullptr;
  const auto consider = [&](Region& region) {
    if (!could_be_meant(region, address)) return;
    if (nearest == nullptr || distance(region, address) < distance(*nearest, address)) {
      nearest = &region;
    }
  };
  const auto next = regions.upper_bound(address);
  if (next != regions.begin()) consider(std::prev(next)->second);
  if (next != regions.end()) consider(next->second);
  return nearest;
}

std::map<uintptr_t, Region>& all_regions() { return regions; }

size_t device_bytes_in_use() { return device_bytes; }

std::string describe(const Region& region) {
  const std::string size = concat(region.bytes, " bytes");
  if (region.origin != Origin::variable) {
    const SourceLine where = source_line(region.allocated_at);
    if (where.file.empty()) return concat("a buffer of ", size);
    return concat("the ", size, " from ", region.name, " at ", short_name(where));
  }
  if (region.name.empty()) return concat("the launch's dynamic shared memory (", size, ")");
  const char* qualifier = region.space == Space::shared     ? "__shared__"
                          : region.space == Space::constant ? "__constant__"
                          : region.space == Space::managed  ? "__managed__"
                                                            : "__device__";
  return concat(qualifier, " ", region.name, " (", size, ")");
}

}  // namespace cusim
