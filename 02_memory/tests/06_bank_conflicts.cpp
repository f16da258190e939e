#include "transpose_checks.hpp"

namespace {

TEST_F(Correctness, WholeTiles) { check_whole_tiles(transpose_padded); }
TEST_F(Correctness, RaggedThinAndEmpty) { check_ragged_shapes(transpose_padded); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, NoBankConflicts) {
  require_conflict_free_tile(require_coalesced_transpose(transpose_padded));
}
#endif

}  // namespace
