#include "images.cuh"
#include "rivals.hpp"

namespace solution {
#include "06_convolution/02_image_tiles.cu"
}

void wb::run_benchmark() {
  time_layer(kMiddle, {plain_method(Role::yours, "yours", convolve_in_tiles),
                       plain_method(Role::solution, "solution", solution::convolve_in_tiles)});
}
