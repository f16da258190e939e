// Do many small products with one call.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include <cmath>

#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

void attention_scores(cublasHandle_t cublas, Heads heads, const float* q, const float* k,
                      float* scores, cudaStream_t stream) {
  // TODO
}
