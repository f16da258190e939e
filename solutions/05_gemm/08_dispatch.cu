// Large tiles load the least, but a small C has too few of them to occupy the GPU. So the shape of
// 07_double_buffer's kernel is now chosen for each call.
#include "shape.cuh"

// BEGIN dispatch
// The winners of this exercise's sweep on Hopper.
using Small = Shape<32, 64, 4, 4, 3>;
using Large = Shape<64, 128, 8, 8, 2>;

void gemm_dispatch(Gemm<float> g) {
  // The large tile is efficient enough to win even while it leaves some multiprocessors idle.
  const unsigned enough = multiprocessor_count() * 3 / 4;
  if (Large::tiles_of(g.c) >= enough) return gemm_with<Large>(g);
  gemm_with<Small>(g);
}
// END dispatch
