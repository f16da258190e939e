// Describe a convolution to cuDNN, and let it find its best algorithm.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include "07_libraries.hpp"
#include "workbook/cudnn.hpp"

Plan plan_convolution(cudnnHandle_t cudnn, Convolution c, ConvolutionOptions options,
                      Workspace workspace) {
  // TODO: describe, search, and return a function that makes the call.
  return {};
}
