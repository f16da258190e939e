#include "images.cuh"
#include "rivals.hpp"

namespace solution {
#include "06_convolution/03_im2col.cu"
}

void wb::run_benchmark() {
  time_layer(kMiddle,
             {gemm_method(Role::yours, "yours", convolve_by_im2col, im2col_workspace_floats),
              gemm_method(Role::solution, "solution", solution::convolve_by_im2col,
                          im2col_workspace_floats),
              gemm_method(Role::candidate, "solution with cuBLAS", solution::convolve_by_im2col,
                          im2col_workspace_floats, multiply_by_cublas())});
}
