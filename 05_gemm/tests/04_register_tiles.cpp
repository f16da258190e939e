#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_register_tiles); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_register_tiles); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, EachReadServesMany) {
  const Counters counters(gemm_register_tiles, kLargeSquare);
  counters.require_register_tiles();
}
#endif

}  // namespace
