#include "transpose_contest.cuh"

namespace solution {
#include "02_memory/05_transpose.cu"
}

void wb::run_benchmark() { time_transpose(transpose_tiled, solution::transpose_tiled); }
