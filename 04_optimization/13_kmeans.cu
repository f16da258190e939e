// One step of K-means, from an empty page. Count its bytes and operations before you write it.
// The lesson is in README.md, and the contract in 04_optimization.hpp.
#include <cfloat>

#include "04_optimization.hpp"

void kmeans_step(const float4* points, int* labels, int n, float4* centers, int clusters,
                 float* scratch) {
  // TODO
}
