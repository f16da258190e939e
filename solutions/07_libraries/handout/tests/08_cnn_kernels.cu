// What 08_cnn builds on. In a handout that is your own 06_cudnn_convolution, so solve that first.
#include "../06_cudnn_convolution.cu"
#include "network.hpp"

bool forward_on_own_kernels(const Network& /*network*/) { return false; }
