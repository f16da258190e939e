// Turn the convolution into one matrix product.
// The lesson is in README.md, and the contract in 06_convolution.hpp.
#include "images.cuh"

void convolve_by_im2col(Convolution c, float* workspace, const Multiply& multiply) {
  // TODO: write the columns, multiply, and put the product in order.
}
