/// @file
/// Times a contest, and puts it on the roofline.
#pragma once

#include "tests/references.hpp"
#include "workbook/contest.hpp"

/// Integer operations count as flops too.
inline void time_on_roofline(size_t flops, wb::Contest contest) {
  contest.flops = flops;
  contest.device_time_only = true;
  contest.figure = wb::Figure::roofline;
  wb::time_contest(contest);
}
