// Four resources each allow some number of blocks, and the scarcest decides. Nearly all the
// surprises come from rounding.
#include <algorithm>
#include <cstdlib>

#include "04_optimization.hpp"

constexpr int kWarp = 32;
constexpr int kRegisterGranule = 256;  // A warp's registers are rounded up to a multiple of this.
constexpr int kQuarters = 4;  // Each has a quarter of the registers, and a warp lives in one.

int round_up(int value, int granule) { return (value + granule - 1) / granule * granule; }

// BEGIN all
int resident_blocks(const Multiprocessor& sm, KernelNeeds needs, int threads) {
  const int warps = round_up(threads, kWarp) / kWarp;
  const int by_threads = sm.threads / kWarp / warps;

  const int warp_registers = round_up(needs.registers_per_thread * kWarp, kRegisterGranule);
  const int by_registers = sm.registers / kQuarters / warp_registers * kQuarters / warps;

  const int bytes = needs.shared_bytes_per_block + sm.reserved_shared_bytes;
  const int by_shared =
      bytes == 0 ? sm.blocks : sm.shared_bytes / round_up(bytes, sm.shared_granule);

  return std::min({sm.blocks, by_threads, by_registers, by_shared});
}

int choose_block_size(const Multiprocessor& sm, KernelNeeds needs) {
  const auto resident = [&](int size) { return resident_blocks(sm, needs, size) * size; };
  int best = kWarp;
  for (int threads = kWarp; threads <= 1024; threads += kWarp) {
    const int gain = resident(threads) - resident(best);
    if (gain > 0 || (gain == 0 && std::abs(threads - 256) < std::abs(best - 256))) best = threads;
  }
  return best;
}
// END all
