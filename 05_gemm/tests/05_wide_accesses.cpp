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
  counters.require_shared_loads(
      520,
      "A thread with several rows and columns of C uses each value that it reads several times.");
  counters.require_global_loads(
      40, "A larger tile of C gets more use from each element that it loads.");
}
#endif

}  // namespace
