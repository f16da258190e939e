#include "convolution_checks.hpp"

namespace {

const GemmMethod kIm2col{convolve_by_im2col, im2col_workspace_floats,
                         [](const Layer&) { return 0.0; }};

TEST_F(Correctness, AnyLayer) { kIm2col.check(kAnyLayers); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, OneGemmDoesTheArithmetic) { kIm2col.require_one_gemm(kTypicalLayer); }
#endif

}  // namespace
