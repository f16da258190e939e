#include "runtime/engine/warp_operations.hpp"

#include "runtime/engine/parties.hpp"
#include "runtime/engine/scheduler.hpp"
#include "runtime/report/journal.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

template <typename Predicate>
LaneMask lanes_where(const Warp& warp, LaneMask among, Predicate predicate) {
  LaneMask mask = 0;
  for_each_lane(among, [&](int lane) {
    if (predicate(warp.lanes[lane].meeting)) mask |= lane_bit(lane);
  });
  return mask;
}

uint64_t shuffled(const Warp& warp, LaneMask group, const Meeting& meeting) {
  if ((group & lane_bit(meeting.source)) != 0) return warp.lanes[meeting.source].meeting.value;
  note(meeting.pc,
       "This shuffle reads from a lane that does not take part. On a GPU the value is undefined; "
       "the simulator gives 0.");
  return 0;
}

void complete(Warp& warp, LaneMask group, WarpOperation operation) {
  const LaneMask votes =
      lanes_where(warp, group, [](const Meeting& meeting) { return meeting.value != 0; });
  const Knowledge* acquired = nullptr;
  for_each_lane(group, [&](int lane) {
    Meeting& meeting = warp.lanes[lane].meeting;
    if (operation == WarpOperation::shuffle) {
      meeting.result = shuffled(warp, group, meeting);
    } else if (operation == WarpOperation::match) {
      meeting.result = lanes_where(
          warp, group, [&](const Meeting& other) { return other.value == meeting.value; });
    } else {
      meeting.result = operation == WarpOperation::ballot ? votes : group;
    }
    acquired = grid->handoffs.join(acquired, warp.lanes[lane].acquired);
  });
  warp.meeting &= ~group;
  warp.ready |= group;
  if (operation == WarpOperation::converge) return;

  ++now;
  warp.met.join(group, warp.live);
  if (operation == WarpOperation::sync) warp.synchronized.join(group, warp.live);
  for_each_lane(group, [&](int lane) { warp.lanes[lane].acquired = acquired; });
}

}  // namespace

void LaneClocks::join(LaneMask mask, LaneMask live) {
  if (mask == live) {
    all_ = now;
    return;
  }
  if (!pairs_) pairs_ = std::make_unique<decltype(pairs_)::element_type>();
  std::array<Tick, kLanes> merged{};
  for_each_lane(mask, [&](int lane) {
    for (int from = 0; from < kLanes; ++from) {
      merged[from] = std::max(merged[from], (*pairs_)[lane][from]);
    }
    merged[lane] = now;
  });
  for_each_lane(mask, [&](int lane) { (*pairs_)[lane] = merged; });
}

void complete_warp_operations(Warp& warp) {
  const bool others_may_arrive = warp.ready != 0;
  for (LaneMask unseen = warp.meeting; unseen != 0;) {
    const Meeting& first = warp.lanes[__builtin_ctz(unseen)].meeting;
    const bool converges = first.operation == WarpOperation::converge;
    const LaneMask group = lanes_where(warp, unseen, [&](const Meeting& other) {
      return other.operation == first.operation && other.mask == first.mask &&
             (!converges || other.value == first.value);
    });
    unseen &= ~group;
    if (converges ? !others_may_arrive : group == (first.mask & warp.live)) {
      complete(warp, group, first.operation);
    }
  }
}

uint64_t meet_warp(WarpOperation operation, unsigned mask, uint64_t value, int source) noexcept {
  Thread& thread = device_thread("a warp function");
  const uintptr_t pc = CUSIM_CALLER;
  if (operation == WarpOperation::converge) {
    value = thread.path.with(pc);
  } else if ((mask & lane_bit(thread.lane)) == 0) {
    const Party party = party_of(thread, pc);
    report("barrier-divergence",
           concat(name(party), " is lane ", thread.lane, ", which the mask of this call leaves ",
                  "out. Only the lanes that the mask names may make the call."),
           {party});
    abort_kernel(cudaErrorLaunchFailure);
  }
  return meet_at(thread, {pc, operation, mask, source, value});
}

uint64_t meet_at(Thread& thread, const Meeting& meeting) {
  thread.meeting = meeting;
  wait_in(&Warp::meeting);
  return thread.meeting.result;
}

}  // namespace cusim
