#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_register_tiles); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_register_tiles); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, EachReadServesMany) {
  const Counters counters(gemm_register_tiles, kLargeSquare);
  counters.require_shared_loads(
      520,
      "A thread with several rows and columns of C uses each value that it reads several times.");
  counters.require_global_loads(
      40, "A larger tile of C gets more use from each element that it loads.");
}
#endif

}  // namespace
