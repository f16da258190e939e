#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/02_coalesced.cu"
}

void wb::run_benchmark() { time_step(gemm_coalesced, solution::gemm_coalesced); }
