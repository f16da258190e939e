#include <numeric>

#include "host_arrays.hpp"
#include "scratch_jobs.hpp"

namespace {

TEST_F(Correctness, EachJobGetsItsScratch) {
  const wb::Stream stream;
  for (const std::vector<size_t>& sizes : {std::vector<size_t>{700, 5000, 1, 0, 300}, {9}, {}}) {
    const wb::Input in(wb::random_floats(std::reduce(sizes.begin(), sizes.end())));
    const wb::Output<float> out(in.size());
    wb::run(wb::text(sizes.size(), " jobs"),
            [&] { enqueue_jobs(scratch_jobs(in.data(), out.data(), sizes), stream.get()); });
    wb::expect(wb::compare("out", out.download(), expected_relaxed(in.host(), 2)));
  }
}

TEST_F(Correctness, ThePoolKeepsWhatItIsTold) {
  wb::allow_no_kernel();
  cudaMemPool_t pool = nullptr;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  for (const uint64_t bytes : {uint64_t{5} << 30, uint64_t{0}}) {
    wb::run(wb::text("keep_freed_memory(", bytes, ")"), [&] { keep_freed_memory(bytes); });
    uint64_t threshold = 0;
    CUDA_CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    if (threshold != bytes) {
      wb::reject({"wrong-result", wb::text("The default pool's release threshold is ", threshold,
                                           "; expected ", bytes, ".")});
    }
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, NoWaitAndLittleMemory) {
  const wb::Stream stream;
  const wb::Input in(wb::random_floats(8000));
  const wb::Output<float> out(in.size());
  const wb::Ordering order("8 jobs of 4000 bytes", [&] {
    enqueue_jobs(scratch_jobs(in.data(), out.data(), std::vector<size_t>(8, 1000)), stream.get());
  });
  order.require_no_wait();
  order.require_peak_bytes(8000,
                           "A job's memory can serve the next, once it is freed in the stream.");
}
#endif

}  // namespace
