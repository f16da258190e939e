#include "rivals.hpp"

namespace solution {
#include "08_capstone_resample/02_slice_graph.cu"
}

void wb::run_benchmark() {
  for (const Case& work : kCases) {
    const Arena arena(work);
    cudaGraphExec_t ours = solution::record_slices(arena.batch(), arena.scaling());
    cudaGraphExec_t yours =
        timing_yours() ? record_slices(arena.batch(), arena.scaling()) : nullptr;
    arena.hold(
        {.contestants = {
             arena.entry(Role::naive, "a launch for each slice", rival::resample_by_slices),
             {Role::yours, "yours", [&] { CUDA_CHECK(cudaGraphLaunch(yours, nullptr)); }},
             {Role::solution, "solution", [&] { CUDA_CHECK(cudaGraphLaunch(ours, nullptr)); }}}});
    CUDA_CHECK(cudaGraphExecDestroy(ours));
    if (yours != nullptr) CUDA_CHECK(cudaGraphExecDestroy(yours));
  }
}
