#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/09_wmma.cu"
}

void wb::run_benchmark() { time_step(gemm_wmma, solution::gemm_wmma); }
