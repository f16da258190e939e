#include "host_arrays.hpp"
#include "relaxing.hpp"

namespace {

constexpr size_t kCount = 1000;

/// Times `launches` kernels behind three earlier ones, while another stream is busy too.
float time_launches(int launches, float* data, float* other_data) {
  const wb::Stream stream;
  const wb::Stream other;
  relaxing(other_data, other_data, kCount)(other.get());
  repeated(relaxing(data, data, kCount), 3)(stream.get());
  return time_work(repeated(relaxing(data, data, kCount), launches), stream.get());
}

TEST_F(Correctness, TimesTheWorkAndNothingElse) {
  for (const int launches : {5, 1, 0}) {
    const wb::Input data(wb::random_floats(kCount));
    const wb::Input other(wb::random_floats(kCount));
    float milliseconds = -1;
    wb::run(wb::text(launches, " launches, behind 3 earlier ones"),
            [&] { milliseconds = time_launches(launches, data.data(), other.data()); });
    wb::expect(wb::compare("data", data.download(), expected_relaxed(data.host(), 3 + launches)));
#ifdef WORKBOOK_ON_SIMULATOR
    if (milliseconds != static_cast<float>(launches)) {
      wb::reject(
          {"wrong-result", wb::text("time_work returns ", milliseconds, "; expected ", launches,
                                    ". The simulator's events count each launch as 1 ms.")});
    }
#endif
    if (!(milliseconds >= 0))
      wb::reject({"wrong-result", wb::text("time_work returns ", milliseconds, ".")});
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, OtherStreamsRunOn) {
  const wb::Input data(wb::random_floats(kCount));
  const wb::Input other(wb::random_floats(kCount));
  const wb::Ordering order("5 launches, while another stream is busy",
                           [&] { time_launches(5, data.data(), other.data()); });
  if (const cusim::Wait* wait = order.wait_for(order.operations("kernel").front().id)) {
    wb::reject_at(wait->where, "host-wait", wait->name + " also waits for an unrelated stream.");
  }
}
#endif

}  // namespace
