#include "convolution_checks.hpp"

namespace {

const GemmMethod kWinograd{convolve_by_winograd, winograd_workspace_floats, winograd_error};

TEST_F(Correctness, WholeAndRaggedTiles) {
  kWinograd.check({
      {1, 1, {6, 6}, 1, {3, 3}},
      {2, 3, {8, 12}, 4, {3, 3}, {1, 1}, {1, 1}},
      {3, 5, {13, 9}, 7, {3, 3}, {1, 1}, {0, 2}},
      {1, 2, {1, 1}, 3, {3, 3}, {1, 1}, {1, 1}},
      {0, 2, {4, 4}, 2, {3, 3}},
  });
}

TEST_F(Correctness, OtherLayersAreRefusedOrRight) {
  for (const Layer& layer : {Layer{1, 2, {9, 9}, 2, {3, 5}},
                             {1, 2, {9, 9}, 2, {3, 3}, {1, 2}},
                             {1, 2, {9, 9}, 2, {3, 3}, {1, 1}, {0, 0}, {2, 1}}}) {
    const Tensors tensors{layer};
    const wb::Output<float> workspace(winograd_workspace_floats(layer));
    check_refused_or_right(
        tensors,
        [&] {
          convolve_by_winograd(tensors.convolution(), workspace.data(), multiply_by_chapter_05);
        },
        winograd_error(layer));
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, FewerMultiplications) {
  if (const double share = kWinograd.require_one_gemm(kTypicalLayer); share > 0.5) {
    wb::reject({"too-much-arithmetic",
                wb::text("The GEMM does ", std::lround(100 * share),
                         "% of a direct convolution's multiply-adds; the limit is 50%.")});
  }
}
#endif

}  // namespace
