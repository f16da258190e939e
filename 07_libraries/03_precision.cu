// Trade accuracy for speed, one call at a time.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

void gemm_in_tf32(cublasHandle_t cublas, Gemm<float> g, cudaStream_t stream) {
  // TODO
}

void gemm_in_fp16(cublasHandle_t cublas, Gemm<__half> g, cudaStream_t stream) {
  // TODO
}
