/// @file
/// Places in the program's machine code that access memory or call the simulator.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// Where the current function will return to. Only meaningful in one that the program calls.
#define CUSIM_CALLER reinterpret_cast<uintptr_t>(__builtin_return_address(0))

/// For the few functions that run at every access.
#define CUSIM_HOT __attribute__((always_inline)) inline

namespace cusim {

struct Region;

enum class Use : uint8_t { read, write, volatile_read, volatile_write, atomic };

constexpr bool writes(Use use) { return use != Use::read && use != Use::volatile_read; }
/// Two strong accesses may meet at one address without a race.
constexpr bool is_strong(Use use) { return use != Use::read && use != Use::write; }

struct Site {
  uintptr_t pc = 0;
  Use use = Use::read;
  /// A plain read that prepares an atomic, as the first line of a compare-and-swap loop does.
  bool peeks = false;
  /// Its writes are asynchronous copies, which the wait for them overwrites with its own stamp.
  bool starts_copies = false;
  uint16_t id = 0;

  // The memory that it touched last. Valid for one launch.
  uintptr_t begin = 0;
  uintptr_t end = 0;
  Region* region = nullptr;  ///< Null for the program's read-only data.
};

inline constexpr int kSiteBits = 16;

Site& find_site(uintptr_t pc, Use use);
Site& site_by_id(uint16_t id);
/// Makes every site look its memory up again.
void forget_site_regions();

inline std::array<Site*, 8192> recent_sites{};

CUSIM_HOT Site& site_at(uintptr_t pc, Use use) {
  Site*& site = recent_sites[pc % recent_sites.size()];
  if (site == nullptr || site->pc != pc || site->use != use) [[unlikely]] {
    site = &find_site(pc, use);
  }
  return *site;
}

}  // namespace cusim
