#include "host_arrays.hpp"
#include "relaxing.hpp"

namespace {

constexpr size_t kCount = 3000;

struct TwoJobs {
  void run() {
    const auto noting = [this](int& priority) {
      return [this, &priority](cudaStream_t stream) {
        urgent_was_last = &priority == &urgent_priority;
        CUDA_CHECK(cudaStreamGetPriority(stream, &priority));
      };
    };
    run_urgently(
        followed_by(noting(bulk_priority), relaxing(bulk.data(), bulk.data(), kCount, 9)),
        followed_by(noting(urgent_priority), relaxing(urgent.data(), urgent.data(), kCount)));
  }

  wb::Input<float> bulk{wb::random_floats(kCount)};
  wb::Input<float> urgent{wb::random_floats(kCount)};
  int bulk_priority = 0;
  int urgent_priority = 0;
  bool urgent_was_last = false;
};

TEST_F(Correctness, EachRunsOnceAtItsPriority) {
  TwoJobs jobs;
  wb::run("one kernel each", [&] { jobs.run(); });
  wb::expect(wb::compare("bulk", jobs.bulk.download(), expected_relaxed(jobs.bulk.host(), 9)));
  wb::expect(
      wb::compare("urgent", jobs.urgent.download(), expected_relaxed(jobs.urgent.host(), 1)));
  if (!jobs.urgent_was_last) {
    wb::reject({"wrong-order",
                "`urgent` is started first, so it has nothing to overtake. Start `bulk` first."});
  }
  int least = 0;
  int greatest = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  if (jobs.urgent_priority != greatest || jobs.bulk_priority != least) {
    wb::reject(
        {"priority", wb::text("`urgent` runs at priority ", jobs.urgent_priority, " and `bulk` at ",
                              jobs.bulk_priority, ". On this device the greatest is ", greatest,
                              ", and the least is ", least, ".")});
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Correctness, TheUrgentWorkIsOverOnReturn) {
  TwoJobs jobs;
  const wb::Ordering order("one kernel each", [&] { jobs.run(); });
  if (order.wait_for(order.exactly(2, "kernel")[1].id) == nullptr) {
    wb::reject({"unfinished", "The function returns while `urgent` may still be running."});
  }
}

TEST_F(Efficiency, NothingWaitsForTheBulk) {
  TwoJobs jobs;
  const wb::Ordering order("one kernel each", [&] { jobs.run(); });
  const auto kernels = order.exactly(2, "kernel");
  order.require_overlap(kernels[0], kernels[1], "`urgent` cannot overtake `bulk`.");
  if (const cusim::Wait* wait = order.wait_for(kernels[0].id)) {
    wb::reject_at(wait->where, "host-wait", wait->name + " also waits for `bulk`.");
  }
}
#endif

}  // namespace
