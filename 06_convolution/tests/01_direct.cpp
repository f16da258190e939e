#include "convolution_checks.hpp"

namespace {

TEST_F(Correctness, AnyLayer) { check_layers(convolve_directly, kAnyLayers); }

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, LanesRunAlongTheRows) {
  const Tensors tensors{{2, 2, {32, 32}, 4, {3, 3}, {1, 1}, {1, 1}}};
  const wb::Profile profile(describe(tensors.layer),
                            [&] { convolve_directly(tensors.convolution()); });
  profile.require_coalesced("store");
  profile.require_parallel(1024);
}
#endif

}  // namespace
