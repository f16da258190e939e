#include "../05_gemm/shape.cuh"
#include "divider.cuh"
#include "images.cuh"
#include "rivals.hpp"

namespace implicit {
#include "06_convolution/04_implicit_gemm.cu"
}
namespace solution {
#include "06_convolution/07_fused_relu.cu"
}

static void in_two_kernels(Convolution c, const float* bias) {
  implicit::convolve_implicitly(c);
  finish_separately(c, bias);
}

void wb::run_benchmark() {
  time_layer(kStem,
             {{Role::naive, "two kernels", in_two_kernels},
              {Role::yours, "yours", convolve_bias_relu},
              {Role::solution, "solution", solution::convolve_bias_relu}},
             Kind::fused);
}
