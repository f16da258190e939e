/// @file
/// The benchmark that the two reductions share.
#pragma once

#include "rivals.hpp"
#include "roofline_contest.hpp"

using SumFunction = void (*)(const float* in, float* sum, size_t n);

inline void time_sum(size_t most, const char* naive_name, SumFunction naive, SumFunction yours,
                     SumFunction solution, const std::string& target = "") {
  using namespace wb;
  const size_t n = fit(most, sizeof(float));
  const Input in(random_whole_floats(n, 100));  // Their partial sums wander, far below 2^24.
  const Output<float> sum(1);
  const Reference expected = exact_sum(in.host());
  const auto with = [&](SumFunction function) {
    return [&, function] { function(in.data(), sum.data(), n); };
  };
  time_on_roofline(n, {text(n, " floats"),
                       in.bytes(),
                       [&] { sum.poison(); },
                       [&] { return compare("sum", sum.download(), expected); },
                       {{Role::naive, naive_name, with(naive)},
                        {Role::yours, "yours", with(yours)},
                        {Role::solution, "solution", with(solution)},
                        {Role::library, "CUB", cub_sum(in.data(), sum.data(), n)}},
                       target,
                       "CUB"});
}
