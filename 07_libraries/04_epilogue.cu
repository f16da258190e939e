// A matrix product, a bias and a ReLU in one kernel.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include <cublasLt.h>

#include <memory>

#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

using Layout =
    std::unique_ptr<cublasLtMatrixLayoutOpaque_t, decltype(&cublasLtMatrixLayoutDestroy)>;
using Operation = std::unique_ptr<cublasLtMatmulDescOpaque_t, decltype(&cublasLtMatmulDescDestroy)>;

// The transpose of `m`, stored by columns: the same memory.
template <typename T>
Layout layout_of(Matrix<T> m) {
  cublasLtMatrixLayout_t layout = nullptr;
  wb::check_cublas(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, m.cols, m.rows, m.ld));
  return {layout, cublasLtMatrixLayoutDestroy};
}

Operation new_operation() {
  cublasLtMatmulDesc_t operation = nullptr;
  wb::check_cublas(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  return {operation, cublasLtMatmulDescDestroy};
}

void dense_layer(cublasLtHandle_t cublas, Gemm<float> g, const float* bias, Workspace workspace,
                 cudaStream_t stream) {
  // TODO
}
