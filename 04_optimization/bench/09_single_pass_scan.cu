#include "scan_contest.cuh"

namespace phases {
#include "04_optimization/08_scan.cu"
}
namespace solution {
#include "04_optimization/09_single_pass_scan.cu"
}

void wb::run_benchmark() {
  time_scan(fit(1 << 28, 2 * sizeof(int)), "in phases", phases::scan_in_phases, scan_in_one_pass,
            solution::scan_in_one_pass, "scan");
}
