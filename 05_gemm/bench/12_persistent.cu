#include "gemm_contest.cuh"
#include "wgmma.cuh"

namespace solution {
#include "05_gemm/12_persistent.cu"
}

void wb::run_benchmark() { time_step(gemm_persistent, solution::gemm_persistent, "hopper_bf16"); }
