// Convolve with a quarter of the multiplications. winograd.cuh has the transforms.
// The lesson is in README.md, and the contract in 06_convolution.hpp.
#include "images.cuh"
#include "winograd.cuh"

void convolve_by_winograd(Convolution c, float* workspace, const Multiply& multiply) {
  // TODO: transform filters and inputs, multiply 36 times in one call, and transform back.
}
