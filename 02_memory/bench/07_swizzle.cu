#include "transpose_contest.cuh"

namespace solution {
#include "02_memory/07_swizzle.cu"
}

void wb::run_benchmark() { time_transpose(transpose_swizzled, solution::transpose_swizzled); }
