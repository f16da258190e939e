// Let the texture units do the blending.
// The lesson is in README.md, and the contract in with_libraries.hpp.
#include "with_libraries.hpp"

Texture make_texture(const float* in, Extent from, cudaStream_t stream) {
  // TODO
  return {};
}

void resample_texture(cudaTextureObject_t texture, float* out, Extent to, Scaling map,
                      cudaStream_t stream) {
  // TODO
}
