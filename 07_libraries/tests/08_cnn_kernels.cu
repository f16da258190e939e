// What 08_cnn builds on: the solution of 06_cudnn_convolution, and the network on our own kernels.
#include "../../06_convolution/tests/kernels.cu"
#include "../../solutions/06_convolution/07_fused_relu.cu"
#include "../../solutions/07_libraries/06_cudnn_convolution.cu"
#include "network.hpp"

bool forward_on_own_kernels(const Network& network) {
  for (int i = 0; i < 2; ++i) convolve_bias_relu(network.convolutions[i], network.biases[i]);
  multiply_by_chapter_05(network.classifier, 1);
  return true;
}
