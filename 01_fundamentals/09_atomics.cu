// Let many threads build one count and one maximum, without losing an update.
// The lesson is in README.md, and the contract in 01_fundamentals.hpp.
#include <climits>

#include "01_fundamentals.hpp"

// TODO: write a kernel that folds the values into summary->count and summary->maximum.

void summarize(const int* values, int n, int threshold, Summary* summary) {
  // TODO: give *summary, which is in device memory, its start values. Then launch the kernel.
}
