// WMMA, fed by asynchronous copies. The inputs are small integers, so every sum is exact.
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "check.cuh"

using namespace nvcuda;

constexpr int kSide = 64;

template <typename Operand, typename T, typename Sum, int M, int N, int K, typename LayoutOfB>
__global__ void multiply(const T* a, const T* b, Sum* c) {
  constexpr int kPerCopy = 16 / sizeof(T);
  __shared__ __align__(32) T staged[2][M * K];
  const auto fetch = [&](int k) {
    for (int i = threadIdx.x * kPerCopy; i < M * K && k < kSide; i += 32 * kPerCopy) {
      __pipeline_memcpy_async(&staged[k / K % 2][i],
                              a + (blockIdx.x * M + i / K) * kSide + k + i % K, 16);
    }
    __pipeline_commit();
  };
  wmma::fragment<wmma::matrix_a, M, N, K, Operand, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Operand, LayoutOfB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum, old;
  wmma::fill_fragment(sum, 0);

  fetch(0);
  for (int k = 0; k < kSide; k += K) {
    fetch(k + K);
    __pipeline_wait_prior(1);
    __syncthreads();
    const int col = blockIdx.y * N;
    wmma::load_matrix_sync(left, staged[k / K % 2], K);
    wmma::load_matrix_sync(
        right, b + (std::is_same_v<LayoutOfB, wmma::row_major> ? k * kSide + col : col * kSide + k),
        kSide);
    wmma::mma_sync(sum, left, right, sum);
    __syncthreads();
  }
  Sum* corner = c + blockIdx.x * M * kSide + blockIdx.y * N;
  wmma::load_matrix_sync(old, corner, kSide, wmma::mem_row_major);
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] = sum.x[i] + old.x[i];
  wmma::store_matrix_sync(corner, sum, kSide, wmma::mem_row_major);
}

template <typename Operand, typename T, typename Sum, int M, int N, int K, typename LayoutOfB>
void run(const char* name) {
  T* a = fresh<T>(kSide * kSide);
  T* b = fresh<T>(kSide * kSide);
  Sum* c = fresh<Sum>(kSide * kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    a[i] = T(float(i * i % 7 - 3));
    b[i] = T(float(i % 5 - 1));
    c[i] = Sum(float(i % 9 + 1));
  }
  multiply<Operand, T, Sum, M, N, K, LayoutOfB><<<dim3(kSide / M, kSide / N), 32>>>(a, b, c);
  show(name, c, kSide * kSide);
}

int main() {
  run<half, half, float, 16, 16, 16, wmma::col_major>("half into float");
  run<half, half, half, 32, 8, 16, wmma::col_major>("half into half");
  run<signed char, signed char, int, 16, 16, 16, wmma::row_major>("8-bit integers");
  run<nv_bfloat16, nv_bfloat16, float, 8, 32, 16, wmma::row_major>("bfloat16");
  run<wmma::precision::tf32, float, float, 16, 16, 8, wmma::row_major>("tf32");
}
