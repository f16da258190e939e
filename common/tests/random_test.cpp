#include "workbook/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace {

TEST(Random, FloatsAreDistinctNonZeroAndInRange) {
  std::vector<float> values = wb::random_floats(200000);
  std::ranges::sort(values);
  EXPECT_EQ(std::ranges::adjacent_find(values), values.end());
  EXPECT_FALSE(std::ranges::binary_search(values, 0.0F));
  EXPECT_NEAR(values.front(), -0.999, 0.001);
  EXPECT_NEAR(values.back(), 0.999, 0.001);
}

TEST(Random, CallsDifferButARestartRepeats) {
  wb::restart_random();
  const std::vector<float> first = wb::random_floats(8);
  EXPECT_NE(wb::random_floats(8), first);
  wb::restart_random();
  EXPECT_EQ(wb::random_floats(8), first);
}

TEST(Random, IntsReachBothEnds) {
  const std::vector<int> values = wb::random_ints(1000, -3, 2);
  EXPECT_EQ(std::ranges::min(values), -3);
  EXPECT_EQ(std::ranges::max(values), 2);
}

}  // namespace
