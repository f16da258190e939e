#include "transpose_checks.hpp"

namespace {

TEST_F(Correctness, WholeTiles) { check_whole_tiles(transpose_swizzled); }
TEST_F(Correctness, RaggedThinAndEmpty) { check_ragged_shapes(transpose_swizzled); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, NoBankConflictsAndNoPadding) {
  const wb::Profile profile = require_coalesced_transpose(transpose_swizzled);
  require_conflict_free_tile(profile);
  for (const cusim::Launch& launch : profile.report().launches) {
    if (launch.shared_bytes == 4096 || launch.shared_bytes == 16384) continue;
    wb::reject_at(launch.where, "shared-memory",
                  wb::text("A block uses ", launch.shared_bytes,
                           " bytes of shared memory. A bare tile of 32 x 32 or 64 x 64 floats "
                           "takes 4096 or 16384."));
  }
}
#endif

}  // namespace
