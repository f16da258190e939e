#include <array>
#include <cmath>

#include "08_capstone_resample.hpp"
#include "workbook/testing.hpp"

namespace {

constexpr std::array kNames{"slice_loop", "batched", "compiled", "kernel"};

/// A story, with each method's milliseconds and error. The rest of a step takes 40 ms.
struct Story {
  const char* name;
  std::array<double, 4> ms;
  std::array<double, 4> errors;
  Method choice;
  bool meets_share;
};

const Story kStories[] = {
    {"batching is enough", {60, 3, 2, 1}, {}, Method::batched, true},
    {"the loop is no problem", {4, 1, 0.5, 0.2}, {}, Method::slice_loop, true},
    {"only the compiler and a kernel are enough", {60, 8, 4, 1}, {}, Method::compiled, true},
    {"the share is of the whole step", {60, 4.3, 2, 1}, {}, Method::batched, true},
    {"only a kernel is enough", {60, 12, 7, 3}, {}, Method::kernel, true},
    {"nothing is enough", {60, 12, 7, 9}, {}, Method::compiled, false},
    {"the kernel is too coarse", {60, 7, 12, 1}, {0, 1e-6, 1e-6, 8e-3}, Method::batched, false},
    {"the compiler gives NaN", {60, 8, 4, 1}, {0, 1e-6, NAN, 1e-6}, Method::kernel, true}};

std::string describe(Method method, bool meets_share) {
  const auto index = static_cast<size_t>(method);
  return wb::text(index < kNames.size() ? kNames[index] : "no method", ", which ",
                  meets_share ? "meets" : "misses", " the share");
}

TEST_F(Correctness, TheLeastToMaintainThatIsEnough) {
  wb::allow_no_kernel();
  for (const Story& story : kStories) {
    const double scale = 2 + wb::random_floats(1)[0];
    const int start = wb::random_ints(1, 0, 3)[0];
    std::vector<Trial> trials;
    for (int i = 0; i < 4; ++i) {
      const int method = (start + 3 * i) % 4;
      trials.push_back(
          {static_cast<Method>(method), scale * story.ms[method], story.errors[method]});
    }
    Decision got{};
    wb::run(story.name, [&] { got = decide(trials, {40 * scale, 0.1, 1e-4}); });

    const auto choice = static_cast<size_t>(story.choice);
    if (got.method != story.choice || got.meets_share != story.meets_share) {
      wb::reject({"wrong-result",
                  wb::text("The decision is ", describe(got.method, got.meets_share), "; expected ",
                           describe(story.choice, story.meets_share), ".")});
    }
    const double speedup = (story.ms[0] + 40) / (story.ms[choice] + 40);
    wb::expect(wb::compare("step_speedup", std::vector{static_cast<float>(got.step_speedup)},
                           {{speedup, wb::rounding_error(4, speedup)}}));
  }
}

}  // namespace
