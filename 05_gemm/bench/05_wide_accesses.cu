#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/05_wide_accesses.cu"
}

void wb::run_benchmark() { time_step(gemm_wide_accesses, solution::gemm_wide_accesses); }
