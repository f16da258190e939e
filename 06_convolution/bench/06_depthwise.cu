#include "images.cuh"
#include "rivals.hpp"

namespace solution {
#include "06_convolution/06_depthwise.cu"
}

static __global__ void convolve_each(Convolution c) {
  const Axes image = c.layer.image;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int plane = i / image.area();
  float sum = 0;
  for (int tap = 0; tap < 9; ++tap) {
    sum += c.weights[plane % c.layer.channels * 9 + tap] *
           input_at(c, plane, i / image.x % image.y + tap / 3 - 1, i % image.x + tap % 3 - 1);
  }
  c.out[i] = sum;
}

static void convolve_naively(Convolution c) {
  convolve_each<<<output_count(c.layer) / 256, 256>>>(c);
}

void wb::run_benchmark() {
  time_layer(kDepthwise,
             {plain_method(Role::naive, "a thread for each", convolve_naively),
              plain_method(Role::yours, "yours", convolve_depthwise),
              plain_method(Role::solution, "solution", solution::convolve_depthwise)},
             Kind::depthwise, "conv_depthwise");
}
