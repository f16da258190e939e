#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/04_register_tiles.cu"
}

void wb::run_benchmark() { time_step(gemm_register_tiles, solution::gemm_register_tiles); }
