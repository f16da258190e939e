#include "gemm_contest.cuh"
#include "wgmma.cuh"

namespace solution {
#include "05_gemm/11_producer.cu"
}

void wb::run_benchmark() { time_step(gemm_producer, solution::gemm_producer); }
