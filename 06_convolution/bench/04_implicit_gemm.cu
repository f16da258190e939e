#include "../05_gemm/shape.cuh"
#include "divider.cuh"
#include "images.cuh"
#include "rivals.hpp"

namespace solution {
#include "06_convolution/04_implicit_gemm.cu"
}

void wb::run_benchmark() {
  for (const NamedLayer& layer : {kStem, kMiddle}) {
    time_layer(layer, {plain_method(Role::yours, "yours", convolve_implicitly),
                       plain_method(Role::solution, "solution", solution::convolve_implicitly)});
  }
}
