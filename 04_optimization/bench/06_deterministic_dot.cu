#include "collectives.cuh"
#include "roofline_contest.hpp"
#include "workbook/cublas.hpp"

namespace solution {
#include "04_optimization/06_deterministic_dot.cu"
}

static __global__ void dot_in_any_order(const float* a, const float* b, float* result, size_t n) {
  const float sum = block_reduce(solution::thread_dot(a, b, n), Sum(), 0);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

void wb::run_benchmark() {
  const size_t n = fit(1 << 27, 2 * sizeof(float));
  const Input a(random_whole_floats(n, 10));
  const Input b(random_whole_floats(n, 10));
  const Output<float> result(1);
  const Output<float> scratch(kDotScratchFloats);
  const Reference expected = exact_dot(a.host(), b.host());
  const Cublas cublas;
  check_cublas(cublasSetPointerMode(cublas.get(), CUBLAS_POINTER_MODE_DEVICE));
  const auto with = [&](auto* function) {
    return [&, function] { function(a.data(), b.data(), result.data(), n, scratch.data()); };
  };
  const auto with_atomics = [&] {
    CUDA_CHECK(cudaMemsetAsync(result.data(), 0, sizeof(float)));
    dot_in_any_order<<<kDotScratchFloats, 512>>>(a.data(), b.data(), result.data(), n);
  };
  time_on_roofline(2 * n, {text(n, " pairs"),
                           2 * a.bytes(),
                           [&] { result.poison(); },
                           [&] { return compare("result", result.download(), expected); },
                           {{Role::naive, "in any order", with_atomics},
                            {Role::yours, "yours", with(dot)},
                            {Role::solution, "solution", with(solution::dot)},
                            {Role::library, "cublasSdot", [&] {
                               check_cublas(cublasSdot(cublas.get(), n, a.data(), 1, b.data(), 1,
                                                       result.data()));
                             }}}});
}
