#include "tests/network.hpp"
#include "workbook/contest.hpp"
#include "workbook/cublas.hpp"
#include "workbook/cudnn.hpp"

namespace solution {
#include "07_libraries/08_cnn.cu"
}

void wb::run_benchmark() {
  const RandomNetwork net{128, {32, 32}, 16};
  const Reference expected = net.expected();
  const auto cudnn = make_cudnn();
  const Cublas cublas;
  const DeviceBuffer<char> memory(256 << 20);
  const auto planned = [&](auto* planner) {
    return [plan = planner(cudnn.get(), cublas.get(), net.network(),
                           Workspace{memory.data(), memory.bytes()})] { plan.enqueue(nullptr); };
  };
  time_contest(
      {.name = "128 images of 3 x 32 x 32",
       .bytes = net.images.bytes() + net.scores.bytes(),
       .reset = [&] { net.scores.poison(); },
       .verify = [&] { return compare("scores", net.scores.download(), expected); },
       .contestants = {{Role::candidate, "chapter 06's kernels",
                        [&] { forward_on_own_kernels(net.network()); }},
                       {Role::yours, "yours",
                        planned(timing_yours() ? plan_network : solution::plan_network)},
                       {Role::solution, "cuDNN and cuBLAS", planned(solution::plan_network)}},
       .device_time_only = true});
}
