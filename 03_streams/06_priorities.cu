// The urgent work stands in line behind the bulk here. Let it overtake.
// The lesson is in README.md, and the contract in 03_streams.hpp.
#include "03_streams.hpp"

void run_urgently(const Work& bulk, const Work& urgent) {
  // TODO
  bulk(nullptr);
  urgent(nullptr);
  CUDA_CHECK(cudaDeviceSynchronize());
}
