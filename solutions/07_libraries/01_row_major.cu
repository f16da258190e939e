// cuBLAS reads our rows as columns, so it sees each matrix transposed. Since the transpose of A * B
// is the transpose of B times that of A, swapping the operands is all it takes. Nothing is copied.
#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

void gemm_by_cublas(cublasHandle_t cublas, Gemm<float> g, cudaStream_t stream) {
  // BEGIN body
  // The stream is the handle's state, and whoever used the handle last may have set another.
  wb::check_cublas(cublasSetStream(cublas, stream));
  const int m = g.c.rows;
  const int n = g.c.cols;
  const int k = g.a.cols;
  wb::check_cublas(cublasSgemm(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &g.alpha,  //
                               g.b.data, g.b.ld, g.a.data, g.a.ld, &g.beta, g.c.data, g.c.ld));
  // END body
}
