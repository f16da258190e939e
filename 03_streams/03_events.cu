// Measure how long the device spends on `work`.
// The lesson is in README.md, and the contract in 03_streams.hpp.
#include "03_streams.hpp"

float time_work(const Work& work, cudaStream_t stream) {
  // TODO
  work(stream);
  return 0;
}
