// Two library calls, with a kernel of your own between them.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

void logistic_gradient(cublasHandle_t cublas, Matrix<const float> x, const float* labels,
                       const float* weights, float* gradient, float* scratch, cudaStream_t stream) {
  // TODO
}
