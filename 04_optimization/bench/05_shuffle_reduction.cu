#include "sum_contest.cuh"

namespace tree {
#include "04_optimization/04_tree_reduction.cu"
}
namespace solution {
#include "04_optimization/05_shuffle_reduction.cu"
}

void wb::run_benchmark() {
  time_sum(1 << 28, "tree", tree::sum_by_tree, sum_by_shuffles, solution::sum_by_shuffles,
           "reduce");
}
