#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_naive); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_naive); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, EveryElementHasItsThread) {
  const Counters counters(gemm_naive, kSmallSquare);
  counters.require_parallel(1024);
}
#endif

}  // namespace
