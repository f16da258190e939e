#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_coalesced); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_coalesced); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, FewSectors) {
  const Counters counters(gemm_coalesced, kSmallSquare);
  counters.require_few_sectors("load");
  counters.require_few_sectors("store");
  counters.require_active_lanes(
      12, "A tiny block touches few sectors only because its warp is mostly empty.");
}
#endif

}  // namespace
