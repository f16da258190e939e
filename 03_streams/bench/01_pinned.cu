#include "relax.cuh"
#include "tests/relaxing.hpp"
#include "workbook/contest.hpp"
#include "workbook/streams.hpp"

namespace solution {
#include "03_streams/01_pinned.cu"
}

void wb::run_benchmark() {
  const size_t n = fit(1 << 25, 4 * sizeof(float));
  const std::vector<float> values = random_floats(n);
  const Reference expected = expected_relaxed(values, 1);
  const Output<float> device(n);
  const Stream stream;
  std::vector<float> pageable(n);
  const std::unique_ptr<float, void (*)(float*)> yours(allocate_pinned(n), free_pinned);
  const std::unique_ptr<float, void (*)(float*)> pinned(solution::allocate_pinned(n),
                                                        solution::free_pinned);

  const auto contestant = [&](Role role, const char* name, auto* round_trip, float* host) {
    return Contestant{
        role, name, [&, round_trip, host] { round_trip(host, device.data(), n, stream.get()); },
        [&, host] { return compare("host", std::vector<float>(host, host + n), expected); }};
  };
  const auto reset = [&] {
    for (float* host : {pageable.data(), yours.get(), pinned.get()})
      std::ranges::copy(values, host);
  };
  time_contest(
      {text(n, " floats, there and back"),
       2 * device.bytes(),
       reset,
       {},
       {contestant(Role::naive, "pageable", solution::enqueue_round_trip, pageable.data()),
        contestant(Role::yours, "yours", enqueue_round_trip, yours.get()),
        contestant(Role::solution, "solution", solution::enqueue_round_trip, pinned.get())}});
}
