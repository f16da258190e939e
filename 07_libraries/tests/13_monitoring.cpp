#include <nvml.h>

#include "07_libraries.hpp"
#include "workbook/testing.hpp"

namespace {

void expect_between(const char* name, size_t value, size_t least, size_t most) {
  if (value >= least && value <= most) return;
  wb::reject({"wrong-result",
              wb::text("`", name, "` is ", value, "; expected ", least, " to ", most, ".")});
}

TEST_F(Correctness, TheReadingsFitThisGpu) {
  const wb::Output<char> held(256 << 20);
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  Health health{};
  wb::run("device 0, with 256 MiB allocated", [&] { health = read_health(0); });
  expect_between("total_bytes", health.total_bytes, total_bytes,
                 total_bytes / 10 * 12);  // NVML also counts the driver's.
  expect_between("used_bytes", health.used_bytes, held.bytes(), health.total_bytes);
  expect_between("busy_percent", health.busy_percent, 0, 100);
  expect_between("celsius", health.celsius, 1, 120);
  wb::show(wb::text(health.busy_percent, "% busy, ", health.used_bytes >> 20, " of ",
                    health.total_bytes >> 20, " MiB, ", health.celsius, " degrees"));
}

TEST_F(Correctness, OnlyPowerAndHeatAreThrottling) {
  const std::vector<std::pair<uint64_t, std::string>> examples{
      {0, ""},
      {nvmlClocksEventReasonGpuIdle | nvmlClocksEventReasonApplicationsClocksSetting, ""},
      {nvmlClocksEventReasonSwPowerCap, "power;"},
      {nvmlClocksThrottleReasonHwPowerBrakeSlowdown | nvmlClocksThrottleReasonHwSlowdown, "power;"},
      {nvmlClocksThrottleReasonHwThermalSlowdown | nvmlClocksThrottleReasonHwSlowdown, "heat;"},
      {nvmlClocksEventReasonSwThermalSlowdown | nvmlClocksEventReasonSwPowerCap, "power;heat;"},
  };
  for (const auto& example : examples) {
    std::string causes;
    wb::run(wb::text("clock_reasons = 0x", std::hex, example.first), [&] {
      for (const std::string& cause : throttling_causes(example.first)) causes += cause + ";";
    });
    if (causes != example.second)
      wb::reject({"wrong-result",
                  wb::text("The causes are \"", causes, "\"; expected \"", example.second, "\".")});
  }
}

}  // namespace
