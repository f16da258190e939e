#include "../05_gemm/shape.cuh"
#include "divider.cuh"
#include "images.cuh"
#include "rivals.hpp"
#include "winograd.cuh"

namespace im2col {
#include "06_convolution/03_im2col.cu"
}
namespace implicit {
#include "06_convolution/04_implicit_gemm.cu"
}
namespace solution {
#include "06_convolution/05_winograd.cu"
}

// All five dense layers, with every method that takes each. Winograd's counts as the solution where
// it can, and the implicit GEMM elsewhere.
void wb::run_benchmark() {
  for (const NamedLayer& layer : {kStem, kEarly, kMiddle, kLate, kPointwise}) {
    const bool winograd = layer.layer.taps == Axes{3, 3};
    std::vector<Method> methods{
        gemm_method(Role::candidate, "im2col", im2col::convolve_by_im2col, im2col_workspace_floats),
        gemm_method(Role::candidate, "im2col with cuBLAS", im2col::convolve_by_im2col,
                    im2col_workspace_floats, multiply_by_cublas()),
        plain_method(winograd ? Role::candidate : Role::solution, "implicit GEMM",
                     implicit::convolve_implicitly)};
    if (winograd) {
      methods.push_back(
          gemm_method(Role::yours, "yours", convolve_by_winograd, winograd_workspace_floats));
      methods.push_back(gemm_method(Role::solution, "Winograd", solution::convolve_by_winograd,
                                    winograd_workspace_floats));
    }
    time_layer(layer, methods, Kind::dense, "conv_dense");
  }
}
