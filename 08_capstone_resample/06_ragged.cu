// Resample volumes of different shapes with one launch.
// The lesson is in README.md, and the contract in 08_capstone_resample.hpp.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

void resample_ragged(const std::vector<Item>& items, cudaStream_t stream) {
  // TODO
}
