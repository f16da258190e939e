#include "relax.cuh"
#include "tests/relaxing.hpp"
#include "workbook/contest.hpp"
#include "workbook/streams.hpp"

namespace solution {
#include "03_streams/04_pipeline.cu"
}
namespace timer {
#include "03_streams/03_events.cu"
}

namespace {

constexpr size_t kChunks = 64;

using HostArray = std::unique_ptr<float, void (*)(float*)>;

/// The steps at which the kernel takes as long as an upload.
int balanced_steps(const float* host, const wb::Output<float>& device) {
  constexpr int kTrialSteps = 2000;
  const auto fastest = [](const Work& work) {
    return std::min({timer::time_work(work, nullptr), timer::time_work(work, nullptr),
                     timer::time_work(work, nullptr)});
  };
  const float upload = fastest([&](cudaStream_t stream) {
    CUDA_CHECK(cudaMemcpyAsync(device.data(), host, device.bytes(), cudaMemcpyDefault, stream));
  });
  return kTrialSteps * upload /
         fastest(relaxing(device.data(), device.data(), device.size(), kTrialSteps));
}

}  // namespace

void wb::run_benchmark() {
  const size_t n = fit(1 << 28, 2 * sizeof(float));
  const size_t yours_n = timing_yours() ? n : 1;
  const std::vector<float> values = random_floats(n);
  const HostArray in(solution::allocate_host(n), solution::free_host);
  const HostArray out(solution::allocate_host(n), solution::free_host);
  const HostArray your_in(allocate_host(yours_n), free_host);
  const HostArray your_out(allocate_host(yours_n), free_host);
  std::copy_n(values.begin(), n, in.get());
  std::copy_n(values.begin(), yours_n, your_in.get());
  const Output<float> device(n);
  const int steps = balanced_steps(in.get(), device);
  const Reference expected = expected_relaxed(values, steps);

  // No pipeline can beat its own copies. Many hosts cannot serve both directions at full speed.
  const Input source(values);
  const Stream up;
  const Stream down;
  const auto only_copies = [&] {
    CUDA_CHECK(
        cudaMemcpyAsync(device.data(), in.get(), device.bytes(), cudaMemcpyDefault, up.get()));
    CUDA_CHECK(
        cudaMemcpyAsync(out.get(), source.data(), source.bytes(), cudaMemcpyDefault, down.get()));
  };
  const auto in_chunks_of = [&](size_t chunk) {
    return [&, chunk] {
      solution::relax_in_chunks(in.get(), out.get(), device.data(), n, chunk, steps);
    };
  };
  const auto holds = [n](const HostArray& array, const auto& wanted) {
    return [&, n] {
      return compare("host_out", std::vector<float>(array.get(), array.get() + n), wanted);
    };
  };
  const auto poison = [&] {
    std::memset(out.get(), kPoison, n * sizeof(float));
    std::memset(your_out.get(), kPoison, yours_n * sizeof(float));
  };
  time_contest(
      {.name = text(n, " floats in and out, ", kChunks, " chunks, ", steps, " steps"),
       .bytes = 2 * device.bytes(),
       .reset = poison,
       .verify = holds(out, expected),
       .contestants = {{Role::naive, "serial, pinned", in_chunks_of(n)},
                       {Role::yours, "yours",
                        [&] {
                          relax_in_chunks(your_in.get(), your_out.get(), device.data(), n,
                                          n / kChunks, steps);
                        },
                        holds(your_out, expected)},
                       {Role::solution, "solution", in_chunks_of(n / kChunks)},
                       {Role::ceiling, "both copies at once", only_copies, holds(out, values)}},
       .target = "pipeline",
       .reference = "serial, pinned",
       .figure = Figure::timeline});
}
