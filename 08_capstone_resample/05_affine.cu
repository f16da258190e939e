// Resample through a mapping that may rotate, mirror and shear.
// The lesson is in README.md, and the contract in 08_capstone_resample.hpp.
#include "08_capstone_resample.hpp"

void resample_affine(Batch<float> batch, Affine map, float fill, cudaStream_t stream) {
  // TODO
}
