#include "workbook/compare.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace {

using Floats = std::vector<float>;

TEST(Compare, AcceptsUpToTheToleranceAndNoFurther) {
  EXPECT_FALSE(wb::compare("x", Floats{1.25F}, wb::Reference{{1.0, 0.25}}));
  EXPECT_TRUE(wb::compare("x", Floats{1.26F}, wb::Reference{{1.0, 0.25}}));
}

TEST(Compare, NanNeverPasses) {
  EXPECT_TRUE(wb::compare("x", Floats{NAN}, wb::Reference{{1.0, INFINITY}}));
  EXPECT_TRUE(wb::compare("x", Floats{1.0F}, wb::Reference{{NAN, INFINITY}}));
  EXPECT_TRUE(wb::compare("x", Floats{NAN}, Floats{NAN}));
}

TEST(Compare, SaysWhereWhatAndHowMany) {
  EXPECT_EQ(wb::compare("out", std::vector{1, 2, 3, 9, 5, 9}, std::vector{1, 2, 3, 4, 5, 6}, 2),
            "out[1][1] is 9; expected 4. Wrong elements: 2 of 6.");
}

TEST(Compare, DifferentSizesDiffer) { EXPECT_TRUE(wb::compare("x", Floats{}, Floats{1.0F})); }

TEST(RoundingError, BoundsARealSumButNotALostTerm) {
  float sum = 0;
  for (int i = 0; i < 1000; ++i) sum += 0.1F;
  const double exact = 1000.0 * 0.1F;
  EXPECT_LE(std::abs(sum - exact), wb::rounding_error(1000, exact));
  EXPECT_LT(wb::rounding_error(1000, exact), 0.1);
}

}  // namespace
