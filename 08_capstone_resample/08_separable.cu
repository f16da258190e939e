// Resample one axis at a time, with three cuBLAS calls.
// The lesson is in README.md, and the contract in with_libraries.hpp.
#include "with_libraries.hpp"
#include "workbook/cublas.hpp"

void resample_separably(cublasContext* cublas, Batch<float> batch, Scaling map, float* workspace,
                        cudaStream_t stream) {
  // TODO
}
