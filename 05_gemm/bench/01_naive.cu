#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/01_naive.cu"
}

void wb::run_benchmark() { time_step(gemm_naive, solution::gemm_naive); }
