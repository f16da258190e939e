// Estimate pi by throwing darts.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include <curand_kernel.h>

#include "07_libraries.hpp"

void count_hits(uint64_t seed, uint64_t samples, unsigned long long* hits, cudaStream_t stream) {
  // TODO
}
