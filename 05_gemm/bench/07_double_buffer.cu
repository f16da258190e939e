#include "gemm_contest.cuh"

namespace solution {
#include "05_gemm/07_double_buffer.cu"
}

void wb::run_benchmark() { time_step(gemm_double_buffer, solution::gemm_double_buffer); }
