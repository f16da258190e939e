// Give every GPU the sum of all their arrays.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include <nccl.h>

#include "07_libraries.hpp"
#include "workbook/library_error.hpp"

void check_nccl(ncclResult_t result) {
  if (result != ncclSuccess) throw wb::LibraryError("NCCL", ncclGetErrorString(result));
}

void sum_across_gpus(const std::vector<const float*>& parts, const std::vector<float*>& sums,
                     size_t n) {
  // TODO
}
