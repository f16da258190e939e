// A small network's forward pass, on cuDNN and cuBLAS.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include <algorithm>

#include "07_libraries.hpp"
#include "workbook/cublas.hpp"
#include "workbook/cudnn.hpp"

Plan plan_network(cudnnHandle_t cudnn, cublasHandle_t cublas, const Network& network,
                  Workspace workspace) {
  // TODO: you may call plan_convolution.
  return {};
}
