#include "roofline_contest.hpp"

namespace solution {
#include "04_optimization/02_divergence.cu"
}

static __global__ void shape_diverging(const float* in, float* out, const float* c, int terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] =
      i % 2 == 0 ? solution::polynomial_of(in[i], c, terms) : solution::product_of(in[i], c, terms);
}

void wb::run_benchmark() {
  constexpr int kCount = 1 << 22;
  constexpr int kTerms = 256;
  const Input in(random_floats(kCount));
  const Input c(random_coefficients(kTerms));
  const Output<float> out(kCount);
  const Reference expected = expected_channels(in.host(), c.host());
  const auto with = [&](auto* shape) {
    return [&, shape] { shape(in.data(), out.data(), kCount, c.data(), kTerms); };
  };
  time_on_roofline(
      in.size() / 2 * 5 * kTerms,
      {text(kCount, " floats, ", kTerms, " terms"),
       2 * in.bytes(),
       [&] { out.poison(); },
       [&] { return compare("out", out.download(), expected); },
       {{Role::naive, "diverging",
         [&] { shape_diverging<<<kCount / 256, 256>>>(in.data(), out.data(), c.data(), kTerms); }},
        {Role::yours, "yours", with(shape_channels)},
        {Role::solution, "solution", with(solution::shape_channels)}}});
}
