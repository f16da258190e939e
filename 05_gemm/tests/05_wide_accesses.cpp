#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_wide_accesses); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_wide_accesses); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, FourFloatsAtATime) {
  const Counters counters(gemm_wide_accesses, kLargeSquare);
  counters.require_wide("global", "load");
  counters.require_wide("shared", "load");
  counters.require_wide("global", "store");
  counters.require_register_tiles();
}
#endif

}  // namespace
