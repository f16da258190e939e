// The library does the two products, which move nearly all the bytes. The step between them is in
// no library, and is three lines as a kernel. One stream keeps all three in order.
#include "07_libraries.hpp"
#include "workbook/cublas.hpp"

// BEGIN all
constexpr int kThreads = 256;

__global__ void to_errors(float* scores, const float* labels, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) scores[i] = 1 / (1 + expf(-scores[i])) - labels[i];
}

void logistic_gradient(cublasHandle_t cublas, Matrix<const float> x, const float* labels,
                       const float* weights, float* gradient, float* scratch, cudaStream_t stream) {
  wb::check_cublas(cublasSetStream(cublas, stream));
  // cuBLAS sees the transpose of X. gemv takes the sizes of what it sees, whatever the flag.
  const auto multiply = [&](cublasOperation_t flag, float factor, const float* in, float* out) {
    const float zero = 0;
    wb::check_cublas(
        cublasSgemv(cublas, flag, x.cols, x.rows, &factor, x.data, x.ld, in, 1, &zero, out, 1));
  };
  multiply(CUBLAS_OP_T, 1, weights, scratch);
  to_errors<<<x.rows / kThreads + 1, kThreads, 0, stream>>>(scratch, labels, x.rows);
  CUDA_CHECK(cudaGetLastError());
  multiply(CUBLAS_OP_N, 1.0f / x.rows, scratch, gradient);
}
// END all
