#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/03_shared_tiles.cu"
}

void wb::run_benchmark() { time_step(gemm_shared_tiles, solution::gemm_shared_tiles); }
