// Turn measurements into advice: batch, compile, or write a kernel?
// The lesson is in README.md, and the contract in 08_capstone_resample.hpp.
#include <algorithm>

#include "08_capstone_resample.hpp"

Decision decide(const std::vector<Trial>& trials, const Needs& needs) {
  // TODO
  return {Method::kernel, true, 1};
}
