// Resample a batch of volumes as the team does today: with a launch for each output slice.
// The lesson is in README.md, and the contract in 08_capstone_resample.hpp.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

void resample_by_slices(Batch<float> batch, Scaling map, cudaStream_t stream) {
  // TODO
}
