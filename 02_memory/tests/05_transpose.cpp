#include "transpose_checks.hpp"

namespace {

TEST_F(Correctness, WholeTiles) { check_whole_tiles(transpose_tiled); }
TEST_F(Correctness, RaggedThinAndEmpty) { check_ragged_shapes(transpose_tiled); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, ReadsAndWritesAreCoalesced) { require_coalesced_transpose(transpose_tiled); }
#endif

}  // namespace
