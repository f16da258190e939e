#include "rivals.hpp"
#include "tests/exact.hpp"
#include "workbook/streams.hpp"

namespace solution {
#include "08_capstone_resample/10_streamed.cu"
}

void wb::run_benchmark() {
  constexpr size_t kBudget = 96 << 20;
  const Arena arena(kCases[2]);
  const Batch<float> device = arena.batch();
  const Pinned<float> in(device.count * device.from.voxels());
  const Pinned<float> out(device.count * device.to.voxels());
  const Batch<float> host{device.count, in.data(), device.from, out.data(), device.to};
  const auto copy = [](const float* to, const float* from, size_t bytes) {
    CUDA_CHECK(cudaMemcpy(const_cast<float*>(to), from, bytes, cudaMemcpyDefault));
  };
  copy(host.in, device.in, in.bytes());

  const auto all_at_once = [&] {
    copy(device.in, host.in, in.bytes());
    rival::resample_tuned(device, arena.scaling(), nullptr);
    copy(host.out, device.out, out.bytes());
  };
  const auto with = [&](auto* resample) {
    return [&, resample] { resample(host, arena.scaling(), kBudget, rival::resample_tuned); };
  };
  time_contest({.name = "ct, from host to host in 96 MiB",
                .bytes = in.bytes() + out.bytes(),
                .reset = [&] { out.poison(); },
                .verify =
                    [&] {
                      copy(device.out, host.out, out.bytes());
                      return arena.verify(kBlendTolerance);
                    },
                .contestants = {{Role::naive, "all at once, with no budget", all_at_once},
                                {Role::yours, "yours", with(resample_streamed)},
                                {Role::solution, "solution", with(solution::resample_streamed)}},
                .figure = Figure::timeline});
}
