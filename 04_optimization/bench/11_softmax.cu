#include "collectives.cuh"
#include "rivals.hpp"
#include "roofline_contest.hpp"
#include "workbook/same_bytes.hpp"

namespace solution {
#include "04_optimization/11_softmax.cu"
}

static __global__ void softmax_in_three_reads(const float* in, float* out, int cols) {
  in += size_t{blockIdx.x} * cols;
  out += size_t{blockIdx.x} * cols;
  float largest = -FLT_MAX;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) largest = fmaxf(largest, in[col]);
  largest = block_reduce(largest, Max(), -FLT_MAX);
  float sum = 0;
  for (int col = threadIdx.x; col < cols; col += blockDim.x) sum += expf(in[col] - largest);
  sum = block_reduce(sum, Sum(), 0);
  for (int col = threadIdx.x; col < cols; col += blockDim.x)
    out[col] = expf(in[col] - largest) / sum;
}

void wb::run_benchmark() {
  constexpr int kCols = 4096;
  const int rows = fit(32768, 2 * kCols * sizeof(float));
  const Input in(random_floats(static_cast<size_t>(rows) * kCols));
  const Output<float> out(in.size());
  const Reference expected = expected_softmax(in.host(), kCols);
  // For each element: a maximum, a subtraction, an exponential, an addition and a multiplication.
  time_on_roofline(
      5 * in.size(),
      {text(rows, " x ", kCols),
       2 * in.bytes(),
       [&] { out.poison(); },
       [&] { return compare("out", out.download(), expected, kCols); },
       {{Role::naive, "three reads",
         [&] { softmax_in_three_reads<<<rows, 256>>>(in.data(), out.data(), kCols); }},
        {Role::yours, "yours", [&] { softmax_rows(in.data(), out.data(), rows, kCols); }},
        {Role::solution, "solution",
         [&] { solution::softmax_rows(in.data(), out.data(), rows, kCols); }},
        {Role::library, "cuDNN", cudnn_softmax(in.data(), out.data(), rows, kCols)},
        same_bytes_copied(in, out)},
       "softmax",
       "cudaMemcpy"});
}
