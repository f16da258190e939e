#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_double_buffer); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_double_buffer); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, CopiesRunBesideTheArithmetic) {
  const Counters counters(gemm_double_buffer, {256, 256, 128});
  counters.require_overlapped_copies();
  counters.require_register_tiles();
}
#endif

}  // namespace
