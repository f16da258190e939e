#include "rivals.hpp"

namespace solution {
#include "08_capstone_resample/05_affine.cu"
}

void wb::run_benchmark() {
  for (const Case& work : kCases) {
    const Arena arena(work, 15);
    const auto with = [&](auto* resample) {
      return [&, resample] { resample(arena.batch(), arena.affine(), 0, nullptr); };
    };
    arena.hold({.contestants = {{Role::yours, "yours", with(resample_affine)},
                                {Role::solution, "solution", with(solution::resample_affine)}},
                .device_time_only = true});
  }
}
