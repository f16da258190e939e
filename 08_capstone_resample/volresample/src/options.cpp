#include "options.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>

#include "engine/engine.hpp"
#include "nifti/reader.hpp"

namespace volresample {
namespace {

void check_target(const Spacing& target) {
  const auto is_positive = [](double value) { return value > 0 && std::isfinite(value); };
  if (std::ranges::all_of(target.millimeters, is_positive)) return;
  throw Error(text("The spacing must be positive and finite along each axis, not ",
                   sides(target.millimeters), "."));
}

void check_target(const Size& target) {
  if (std::ranges::min(target.voxels) > 0) return;
  throw Error(text("The size must be positive along each axis, not ", sides(target.voxels), "."));
}

void check_target(const Like& target) try {
  Warnings unused;
  read_header(target.reference, unused);
} catch (const Error& error) {
  throw Error(text("The reference ", target.reference.string(), " cannot be used. ", error.what()));
}

}  // namespace

void check_all_but_gpu(const Options& options) {
  std::visit([](const auto& target) { check_target(target); }, options.target);
  if (options.antialias && !blends(options.mode)) {
    throw Error("Antialiasing would invent values, so it is only for linear and cubic.");
  }
  if (options.threads < 0 || options.gpu < 0)
    throw Error("A thread count or a GPU's number is negative.");
}

void check(const Options& options) {
  check_all_but_gpu(options);
  if (options.device == Device::gpu) make_gpu_engine(options.gpu);
}

int thread_count(const Options& options) {
  if (options.threads > 0) return options.threads;
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::unique_ptr<Engine> make_engine(const Options& options) {
  try {
    if (options.device != Device::cpu) return make_gpu_engine(options.gpu);
  } catch (const Error&) {
    if (options.device == Device::gpu) throw;
  }
  return make_cpu_engine(thread_count(options));
}

}  // namespace volresample
