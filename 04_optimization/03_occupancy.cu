// Write an occupancy calculator. There is no kernel in this one.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include <algorithm>
#include <cstdlib>

#include "04_optimization.hpp"

constexpr int kWarp = 32;
constexpr int kRegisterGranule = 256;  // A warp's registers are rounded up to a multiple of this.
constexpr int kQuarters = 4;  // Each has a quarter of the registers, and a warp lives in one.

int round_up(int value, int granule) { return (value + granule - 1) / granule * granule; }

int resident_blocks(const Multiprocessor& sm, KernelNeeds needs, int threads) {
  // TODO: threads are only one of four limits.
  return sm.threads / threads;
}

int choose_block_size(const Multiprocessor& sm, KernelNeeds needs) {
  // TODO
  return 1024;
}
