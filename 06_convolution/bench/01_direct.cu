#include "rivals.hpp"

namespace solution {
#include "06_convolution/01_direct.cu"
}

void wb::run_benchmark() {
  time_layer(kMiddle, {plain_method(Role::yours, "yours", convolve_directly),
                       plain_method(Role::solution, "solution", solution::convolve_directly)});
}
