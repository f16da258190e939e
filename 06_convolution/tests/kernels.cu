#include "../../05_gemm/shape.cuh"
#include "layers.hpp"

namespace {

using GemmTile = Shape<64, 128, 8, 8, 2>;

template <typename T>
__device__ void move_on(Matrix<T>& matrix, int products) {
  matrix.data += ptrdiff_t{products} * matrix.rows * matrix.ld;
}

template <int kWidth>
__global__ void __launch_bounds__(GemmTile::kThreads, GemmTile::kLeastBlocks)
    given_gemm(Gemm<float> g) {
  move_on(g.a, blockIdx.y);
  move_on(g.b, blockIdx.y);
  move_on(g.c, blockIdx.y);
  GemmTile::multiply_tile<kWidth>(g);
}

}  // namespace

void multiply_by_chapter_05(Gemm<float> first, int count) {
  const dim3 grid(GemmTile::tiles_of(first.c), count);
  const auto kernel = copies_widely(first.b) ? given_gemm<4> : given_gemm<1>;
  if (grid.x > 0 && count > 0) kernel<<<grid, GemmTile::kThreads>>>(first);
  CUDA_CHECK(cudaGetLastError());
}
