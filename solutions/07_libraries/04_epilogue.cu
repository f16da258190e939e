// cuBLASLt can finish each sum while it is still in a register, as 07_fused_relu did. Its bias has
// a value for each row of the result. It sees our result transposed, so those are our columns.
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

// BEGIN all
// An attribute is passed by its address, even if it is a pointer itself.
template <typename T>
void set(const Operation& operation, cublasLtMatmulDescAttributes_t name, T value) {
  wb::check_cublas(cublasLtMatmulDescSetAttribute(operation.get(), name, &value, sizeof value));
}

void dense_layer(cublasLtHandle_t cublas, Gemm<float> g, const float* bias, Workspace workspace,
                 cudaStream_t stream) {
  const Operation operation = new_operation();
  set(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
  set(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  const Layout a = layout_of(g.a);
  const Layout b = layout_of(g.b);
  const Layout c = layout_of(g.c);
  // With no algorithm given, each call asks the heuristics. Code that repeats a shape asks once.
  const cublasLtMatmulAlgo_t* algorithm = nullptr;
  wb::check_cublas(cublasLtMatmul(cublas, operation.get(), &g.alpha, g.b.data, b.get(), g.a.data,
                                  a.get(), &g.beta, g.c.data, c.get(), g.c.data, c.get(), algorithm,
                                  workspace.data, workspace.bytes, stream));
}
// END all
