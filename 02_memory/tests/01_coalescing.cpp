#include "references.hpp"
#include "workbook/profile.hpp"

namespace {

void check(Along along) {
  for (const auto& shape :
       {std::pair{70, 301}, {301, 70}, {1, 1}, {1, 1100}, {1100, 1}, {0, 5}, {5, 0}}) {
    const int rows = shape.first;
    const int cols = shape.second;
    const bool by_row = along == Along::rows;
    const wb::Input matrix(wb::random_floats(static_cast<size_t>(rows) * cols));
    const wb::Output<float> sums(by_row ? rows : cols);
    wb::run(wb::text(by_row ? "sum_rows" : "sum_columns", ", rows = ", rows, ", cols = ", cols),
            [&] { (by_row ? sum_rows : sum_columns)(matrix.data(), sums.data(), rows, cols); });
    wb::expect(
        wb::compare("sums", sums.download(), expected_sums(matrix.host(), rows, cols, along)));
    wb::expect_unchanged("matrix", matrix);
  }
}

TEST_F(Correctness, ColumnSums) { check(Along::columns); }
TEST_F(Correctness, RowSums) { check(Along::rows); }

#ifdef WORKBOOK_ON_SIMULATOR
void check_reads(const char* name, decltype(sum_rows)* function, int rows, int cols) {
  const wb::Input matrix(wb::random_floats(static_cast<size_t>(rows) * cols));
  const wb::Output<float> sums(std::max(rows, cols));
  const wb::Profile profile(wb::text(name, ", rows = ", rows, ", cols = ", cols),
                            [&] { function(matrix.data(), sums.data(), rows, cols); });
  profile.require_coalesced("load");
  profile.require_parallel(1024);
}

TEST_F(Efficiency, ColumnSumsAreCoalesced) { check_reads("sum_columns", sum_columns, 64, 2048); }
TEST_F(Efficiency, RowSumsAreCoalesced) { check_reads("sum_rows", sum_rows, 256, 1024); }
#endif

}  // namespace
