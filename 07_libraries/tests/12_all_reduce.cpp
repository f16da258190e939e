#include "07_libraries.hpp"
#include "workbook/testing.hpp"

namespace {

TEST_F(Correctness, EveryGpuGetsTheSum) {
  constexpr size_t kCount = 10007;
  int devices = 0;
  CUDA_CHECK(cudaGetDeviceCount(&devices));
  wb::show(wb::text("Summed over ", devices, " GPU(s)."));

  // The arrays go on past `n`, so that a count that is too large does no harm and is noticed.
  std::vector<wb::Input<float>> parts;
  std::vector<wb::Input<float>> sums;
  std::vector<const float*> part_pointers;
  std::vector<float*> sum_pointers;
  wb::Reference expected(4 * kCount);
  for (int device = 0; device < devices; ++device) {
    CUDA_CHECK(cudaSetDevice(device));
    part_pointers.push_back(parts.emplace_back(wb::random_floats(expected.size())).data());
    sum_pointers.push_back(sums.emplace_back(std::vector<float>(expected.size(), 99)).data());
    CUDA_CHECK(cudaDeviceSynchronize());
    for (size_t i = 0; i < kCount; ++i)
      expected[i] = {expected[i].value + parts.back().host()[i],
                     wb::rounding_error(devices, devices)};
  }
  std::fill(expected.begin() + kCount, expected.end(), wb::Expected{99, 0});

  CUDA_CHECK(cudaSetDevice(0));
  wb::run(wb::text("n = ", kCount), [&] { sum_across_gpus(part_pointers, sum_pointers, kCount); });
  int current = 0;
  CUDA_CHECK(cudaGetDevice(&current));
  if (current != 0) wb::reject({"wrong-result", "The current device has changed."});
  for (int device = 0; device < devices; ++device) {
    wb::expect(wb::compare(wb::text("sums[", device, "]"), sums[device].download(), expected));
    wb::expect_unchanged("parts", parts[device]);
  }
}

}  // namespace
