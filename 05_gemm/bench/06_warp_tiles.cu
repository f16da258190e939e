#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/06_warp_tiles.cu"
}

void wb::run_benchmark() { time_step(gemm_warp_tiles, solution::gemm_warp_tiles); }
