#include "transpose_contest.cuh"

namespace solution {
#include "02_memory/06_bank_conflicts.cu"
}

void wb::run_benchmark() {
  time_transpose(transpose_padded, solution::transpose_padded, "transpose");
}
