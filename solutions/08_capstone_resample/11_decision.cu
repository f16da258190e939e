// A kernel of one's own has to be kept working for years, so it is the last resort, not the prize.
// Once preprocessing is a small share of the step, making it faster still changes little.
#include <algorithm>

#include "08_capstone_resample.hpp"

Decision decide(const std::vector<Trial>& trials, const Needs& needs) {
  // BEGIN body
  const auto step_ms = [&](const Trial& trial) { return trial.preprocess_ms + needs.training_ms; };
  const auto meets_share = [&](const Trial& trial) {
    return trial.preprocess_ms <= needs.largest_share * step_ms(trial);
  };
  const auto is_better = [&](const Trial& a, const Trial& b) {
    if (meets_share(a) != meets_share(b)) return meets_share(a);
    return meets_share(a) ? a.method < b.method : a.preprocess_ms < b.preprocess_ms;
  };

  const Trial today = *std::ranges::find(trials, Method::slice_loop, &Trial::method);
  Trial best = today;
  for (const Trial& trial : trials) {
    const bool accurate = trial.largest_error <= needs.largest_error;  // False for NaN.
    if (accurate && is_better(trial, best)) best = trial;
  }
  return {best.method, meets_share(best), step_ms(today) / step_ms(best)};
  // END body
}
