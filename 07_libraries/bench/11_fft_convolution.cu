#include <cufft.h>

#include "07_libraries.hpp"
#include "tests/signals.hpp"
#include "workbook/contest.hpp"
#include "workbook/library_error.hpp"

namespace direct {
#include "06_convolution/01_direct.cu"
}
namespace solution {
#include "07_libraries/11_fft_convolution.cu"
}

static void time_filter(int taps) {
  using namespace wb;
  constexpr int kCount = 1000000;
  const Input signal(random_floats(kCount));
  const Input filter(random_floats(taps));
  const Input mirrored(std::vector<float>(filter.host().rbegin(), filter.host().rend()));
  const Output<float> out(kCount + taps - 1);
  const Reference expected = expected_signal(signal.host(), filter.host());
  const Layer layer{1, 1, {1, kCount}, 1, {1, taps}, {1, 1}, {0, taps - 1}};
  const auto planned = [&](auto* planner) {
    return [plan = planner(signal.data(), kCount, filter.data(), taps, out.data())] {
      plan.enqueue(nullptr);
    };
  };
  time_contest(
      {.name = text(kCount, " samples, ", taps, " taps"),
       .bytes = signal.bytes() + out.bytes(),
       .reset = [&] { out.poison(); },
       .verify = [&] { return compare("out", out.download(), expected); },
       .contestants =
           {{Role::naive, "chapter 06's direct kernel",
             [&] {
               direct::convolve_directly({layer, signal.data(), mirrored.data(), out.data()});
             }},
            {Role::yours, "yours",
             planned(timing_yours() ? plan_fft_convolution : solution::plan_fft_convolution)},
            {Role::solution, "cuFFT", planned(solution::plan_fft_convolution)}},
       .device_time_only = true});
}

void wb::run_benchmark() {
  time_filter(9);
  time_filter(1001);
}
