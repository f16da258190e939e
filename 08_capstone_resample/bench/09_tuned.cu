#include "rivals.hpp"

void wb::run_benchmark() {
  for (const Case& work : kCases) {
    const Arena arena(work);
    arena.hold({.contestants = {arena.entry(Role::naive, "eight loads", rival::resample_at_once),
                                arena.entry(Role::yours, "yours", resample_tuned),
                                arena.entry(Role::solution, "solution", rival::resample_tuned)},
                .target = "resample_floor",
                .device_time_only = true});
  }
}
