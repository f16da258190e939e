// Each channel has its own 3 x 3 filter. Get as near to the speed of a copy as you can.
// The lesson is in README.md, and the contract in 06_convolution.hpp.
#include "images.cuh"

void convolve_depthwise(Convolution c) {
  // TODO
}
