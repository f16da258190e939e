/// @file
/// The check that a launch's threads share the work.
#pragma once

#include "workbook/profile.hpp"

#ifdef WORKBOOK_ON_SIMULATOR
/// The launch is large, and does not leave everything to one of its threads.
inline void require_many_threads(const wb::Profile& profile) {
  profile.require_parallel(1024);
  const cusim::Launch& launch = profile.busiest_launch();
  if (launch.working_threads == 1) {
    wb::reject_at(launch.where, "serial",
                  "One thread of this launch does all the work. Give each thread a share.");
  }
  if (wb::volume(launch.block) == 1) {
    wb::show("A block of one thread leaves 31 of its warp's 32 lanes idle.");
  }
}
#endif
