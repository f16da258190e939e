// Read the three kernels in roofline_kernels.cuh, and count what each must move and compute.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include <algorithm>

#include "04_optimization.hpp"

// TODO: return {bytes, flops} from each.
Cost axpy_cost(int n) { return {0, 0}; }

Cost polynomial_cost(int n, int degree) { return {0, 0}; }

Cost matvec_cost(int rows, int cols) { return {0, 0}; }

// TODO
double floor_seconds(Cost cost, Ceilings ceilings) { return 0; }
