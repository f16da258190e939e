#include "sum_checks.hpp"

namespace {

TEST_F(Correctness, AnyLength) { check_sums(sum_by_tree); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, ATreeOfFullWarps) {
  const wb::Profile profile = require_block_sums(sum_by_tree);
  profile.require_atomics("shared", 0, "They would take turns there too. Add pairs instead.");
  profile.require_no_bank_conflicts();
  const cusim::Launch& launch = profile.busiest_launch();
  const uint64_t limit = wb::volume(launch.block) / 8 + 16;
  uint64_t requests = 0;
  for (const cusim::AccessCost& access : launch.accesses) {
    if (access.space == "shared" && access.operation == "load") requests += access.requests;
  }
  if (requests == 0)
    wb::reject({"shared-memory",
                "This exercise is about a tree in shared memory, and the kernel reads none."});
  if (const uint64_t per_block = requests / wb::volume(launch.grid); per_block > limit) {
    wb::reject_at(
        launch.where, "divergence",
        wb::text("Each block makes ", per_block, " requests to read shared memory; the limit is ",
                 limit, ".\nAt each level, the threads that still add should fill whole warps."));
  }
}
#endif

}  // namespace
