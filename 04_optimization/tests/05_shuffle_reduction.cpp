#include "sum_checks.hpp"

namespace {

TEST_F(Correctness, AnyLength) { check_sums(sum_by_shuffles); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, FewBarriersAndWideLoads) {
  const wb::Profile profile = require_block_sums(sum_by_shuffles);
  profile.require_barriers(2, "The lanes of a warp can add up their values without any.");
  profile.require_atomics("shared", 32 * wb::volume(profile.busiest_launch().grid),
                          "Let each warp add up its own values first.");
  profile.require_bytes_per_request("load", 384);
}
#endif

}  // namespace
