#include "rivals.hpp"

void wb::run_benchmark() {
  for (const Case& work : kCases) {
    const Arena arena(work);
    arena.hold({.contestants = {
                    arena.entry(Role::naive, "a launch for each slice", rival::resample_by_slices),
                    arena.entry(Role::yours, "yours", resample_at_once),
                    arena.entry(Role::solution, "solution", rival::resample_at_once)}});
  }
}
