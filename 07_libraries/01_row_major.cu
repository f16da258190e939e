// Multiply matrices that are stored by rows, with a library that expects columns.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

void gemm_by_cublas(cublasHandle_t cublas, Gemm<float> g, cudaStream_t stream) {
  // TODO
}
