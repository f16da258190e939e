#include <bit>

#include "transpose_checks.hpp"

namespace {

TEST_F(Correctness, WholeTiles) { check_whole_tiles(transpose_swizzled); }
TEST_F(Correctness, RaggedThinAndEmpty) { check_ragged_shapes(transpose_swizzled); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, NoBankConflictsAndNoPadding) {
  const wb::Profile profile = require_coalesced_transpose(transpose_swizzled);
  require_conflict_free_tile(profile);
  for (const cusim::Launch& launch : profile.report().launches) {
    if (std::has_single_bit(launch.shared_bytes) && launch.shared_bytes <= 16384) continue;
    wb::reject_at(launch.where, "shared-memory",
                  wb::text("A block uses ", launch.shared_bytes, " bytes of shared memory.\n",
                           "The check wants one tile with no padding, whose sides are powers of ",
                           "two: at most 64 x 64 floats."));
  }
}
#endif

}  // namespace
