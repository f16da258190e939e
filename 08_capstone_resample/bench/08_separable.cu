#include "rivals.hpp"
#include "with_libraries.hpp"
#include "workbook/cublas.hpp"

namespace solution {
#include "08_capstone_resample/08_separable.cu"
}

void wb::run_benchmark() {
  const Cublas cublas;
  for (const Case& work : kCases) {
    const Arena arena(work);
    const DeviceBuffer<float> workspace(separable_workspace_floats(arena.batch()));
    const auto entry = [&](Role role, const char* name, auto* resample) {
      const auto run = [&, resample] {
        resample(cublas.get(), arena.batch(), arena.scaling(), workspace.data(), nullptr);
      };
      return Contestant{role, name, run, {}, workspace.bytes()};
    };
    arena.hold({.contestants = {arena.entry(Role::naive, "eight loads", rival::resample_at_once),
                                entry(Role::yours, "yours", resample_separably),
                                entry(Role::solution, "solution", solution::resample_separably)},
                .device_time_only = true});
  }
}
