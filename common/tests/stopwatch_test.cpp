// On the simulator, whose events count each operation as a millisecond.
#include "../src/stopwatch.hpp"

#include <gtest/gtest.h>

#include "workbook/streams.hpp"

void wb::hold_device() { ADD_FAILURE() << "No test here asks for that."; }

TEST(Stopwatch, WorkOnAnotherStreamCountsInFull) {
  const wb::Stopwatch stopwatch;
  const wb::DeviceBuffer<char> buffer(16);
  const wb::Stream side;
  const auto seconds_in = [&](cudaStream_t stream) {
    const auto work = [&] {
      for (int i = 0; i < 5; ++i) CUDA_CHECK(cudaMemsetAsync(buffer.data(), 0, 16, stream));
    };
    return stopwatch.seconds(work, false);
  };
  EXPECT_GT(seconds_in(nullptr), stopwatch.seconds([] {}, false));
  EXPECT_EQ(seconds_in(side.get()), seconds_in(nullptr));
}
