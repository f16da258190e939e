/// @file
/// The check that a launch's threads share the work.
#pragma once

#include "workbook/profile.hpp"

#ifdef WORKBOOK_ON_SIMULATOR
/// The launch is large, and does not leave everything to one of its threads.
inline void require_many_threads(const wb::Profile& profile) {
  profile.require_parallel(1024);
  if (wb::volume(profile.busiest_launch().block) == 1) {
    wb::show("A block of one thread leaves 31 of its warp's 32 lanes idle.");
  }
}
#endif
