#include "gemm_contest.cuh"
#include "wgmma.cuh"

namespace solution {
#include "05_gemm/10_wgmma.cu"
}

void wb::run_benchmark() { time_step(gemm_wgmma, solution::gemm_wgmma); }
