/// @file
/// What one warp's request costs the hardware. The rules reproduce Nsight Compute's counts.
#pragma once

#include <array>
#include <cstdint>

namespace cusim {

inline constexpr int kLanes = 32;
using LaneMask = uint32_t;

/// Calls `visit(lane)` for each lane of `mask`, lowest first.
template <typename Visit>
void for_each_lane(LaneMask mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(__builtin_ctz(mask));
}

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }

struct LaneAddresses {
  LaneMask active = 0;
  int bytes = 0;  ///< Per lane: 1, 2, 4, 8 or 16. Addresses are aligned to it.
  std::array<uintptr_t, kLanes> of;
};

struct Cost {
  int actual = 0;
  int ideal = 0;
  int distinct_bytes = 0;
};

/// In 32-byte sectors.
Cost global_cost(const LaneAddresses& lanes);
/// In wavefronts: passes through the 32 banks.
Cost shared_cost(const LaneAddresses& lanes, bool is_load);
/// In distinct addresses, which the constant cache serves one after another.
Cost constant_cost(const LaneAddresses& lanes);

}  // namespace cusim
