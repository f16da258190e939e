#include "gemm_counters.hpp"

namespace {

TEST_F(Correctness, AnyShape) { check_contract(gemm_wmma); }
TEST_F(Enormous, OffsetsAndGrids) { check_enormous(gemm_wmma); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, TensorCoresDoTheWork) {
  const Counters counters(gemm_wmma, {256, 128, 32});
  counters.require_tensor_cores();
  counters.require_large_block_tiles();
}
#endif

}  // namespace
