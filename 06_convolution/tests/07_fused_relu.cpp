#include "convolution_checks.hpp"

namespace {

TEST_F(Correctness, AnyLayer) {
  for (const Layer& layer : kAnyLayers) {
    const Tensors tensors{layer};
    const wb::Input bias(wb::random_floats(layer.filters));
    wb::run(describe(layer), [&] { convolve_bias_relu(tensors.convolution(), bias.data()); });
    tensors.check(with_bias_and_relu(tensors.expected(), layer, bias.host()));
    wb::expect_unchanged("bias", bias);
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, TheOutputIsWrittenOnceAndNeverRead) {
  const Tensors tensors{kTypicalLayer};
  const wb::Input bias(wb::random_floats(kTypicalLayer.filters));
  const wb::Profile profile(describe(tensors.layer),
                            [&] { convolve_bias_relu(tensors.convolution(), bias.data()); });
  profile.require_launches(1, "Finish each sum while it is still in a register.");
  profile.require_loads_per_output(tensors.out.size(), 2.3,
                                   "Finish each sum while it is still in a register.");
}
#endif

}  // namespace
