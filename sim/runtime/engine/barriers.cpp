#include "runtime/engine/barriers.hpp"

#include <utility>

#include "runtime/engine/parties.hpp"
#include "runtime/engine/scheduler.hpp"
#include "runtime/report/journal.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

const Thread* first_in(const Block& block, LaneMask Warp::*state) {
  for (const Warp& warp : block.warps) {
    if (warp.*state != 0) return &warp.lanes[__builtin_ctz(warp.*state)];
  }
  return nullptr;
}

Party waiting_party(const Thread& thread) { return party_of(thread, thread.meeting.pc); }

void check_same_barrier(const Thread& first, const Thread& other) {
  const uintptr_t a = first.meeting.pc;
  const uintptr_t b = other.meeting.pc;
  // The compiler may have made two copies of one barrier.
  if (a == b || !first_occurrence("barrier", a, b) || source_line(a) == source_line(b)) return;
  report("barrier-divergence",
         concat(name(waiting_party(other)), " waits at this barrier, while ",
                name(waiting_party(first)), " waits at the one at ", short_name(source_line(a)),
                ". All threads of a block must reach the same __syncthreads()."),
         {waiting_party(other), waiting_party(first)});
}

/// Threads that `return`, and whole warps that end, do not hold a barrier up. But lanes that go
/// around a barrier at which the rest of their warp waits have undefined behavior.
void check_none_skipped(const Warp& warp) {
  if (warp.reached_end == 0) return;
  const Thread& waiting = warp.lanes[__builtin_ctz(warp.at_barrier)];
  const Thread& skipping = warp.lanes[__builtin_ctz(warp.reached_end)];
  if (!first_occurrence("skipped barrier", waiting.meeting.pc)) return;
  report("barrier-divergence",
         concat(name(waiting_party(waiting)), " waits at this barrier, but ",
                name(waiting_party(skipping)), " went around it. A barrier may stand in a ",
                "branch or a loop only if the whole block takes the same way."),
         {waiting_party(waiting), waiting_party(skipping)});
}

}  // namespace

void release_barrier(Block& block) {
  const Thread& first = *first_in(block, &Warp::at_barrier);
  uint64_t votes = 0;
  for (Warp& warp : block.warps) {
    if (warp.at_barrier != 0) check_none_skipped(warp);
    for_each_lane(warp.at_barrier, [&](int lane) {
      Thread& thread = warp.lanes[lane];
      check_same_barrier(first, thread);
      votes += thread.meeting.value;
      block.acquired = grid->handoffs.join(std::exchange(thread.acquired, nullptr), block.acquired);
    });
    warp.ready = std::exchange(warp.at_barrier, 0);
  }
  block.votes = static_cast<int>(votes);
  block.barrier = ++now;
  ++grid->progress;
  ++grid->measurements.barriers[first.meeting.pc];
}

void release_grid_barrier(const Blocks& blocks) {
  const Thread& first = *first_in(*blocks.front(), &Warp::at_grid_barrier);
  uint64_t arrived = 0;
  for (const auto& block : blocks) {
    for (Warp& warp : block->warps) {
      arrived += __builtin_popcount(warp.at_grid_barrier);
      warp.ready = std::exchange(warp.at_grid_barrier, 0);
    }
  }
  const uint64_t blocks_ended = volume(grid->shape.grid) - blocks.size();
  if (blocks_ended > 0) {
    report("barrier-divergence",
           concat(arrived, " threads wait at this grid barrier, which ", blocks_ended,
                  " block(s) ended without reaching. On a GPU the kernel hangs."),
           {waiting_party(first)});
    grid->error = cudaErrorLaunchTimeout;
  }
  grid->barrier = ++now;
  ++grid->progress;
  grid->measurements.barriers[first.meeting.pc] += blocks.size();
}

void report_crossed_waits(const Block& block) {
  const Thread* stuck = first_in(block, &Warp::meeting);
  const Thread* other = first_in(block, &Warp::at_grid_barrier);
  if (stuck == nullptr) {
    stuck = first_in(block, &Warp::at_barrier);
  } else {
    for_each_lane(stuck->meeting.mask & stuck->warp->live, [&](int lane) {
      const Thread& thread = stuck->warp->lanes[lane];
      const bool alike = (stuck->warp->meeting & lane_bit(lane)) != 0 &&
                         thread.meeting.mask == stuck->meeting.mask &&
                         thread.meeting.operation == stuck->meeting.operation;
      if (!alike) other = &thread;
    });
  }
  report("barrier-divergence",
         concat(name(waiting_party(*stuck)), " waits here for ", name(waiting_party(*other)),
                ", which waits at ", short_name(source_line(other->meeting.pc)),
                ". Neither can go on. Every lane that a mask names must make the same call with ",
                "the same mask."),
         {waiting_party(*stuck), waiting_party(*other)});
}

void report_endless_wait(const Blocks& blocks) {
  for (const auto& block : blocks) {
    const Thread* thread = first_in(*block, &Warp::polling);
    if (thread == nullptr) continue;
    report("deadlock",
           concat(name(waiting_party(*thread)), " keeps reading a value that no running thread ",
                  "changes. A block may only wait for blocks that fit on the device beside it."),
           {waiting_party(*thread)});
    return;
  }
}

int sync_block(bool vote) noexcept {
  Thread& thread = device_thread("__syncthreads");
  thread.meeting.pc = CUSIM_CALLER;
  thread.meeting.value = vote ? 1 : 0;
  wait_in(&Warp::at_barrier);
  return thread.block->votes;
}

void sync_grid() noexcept {
  Thread& thread = device_thread("grid.sync");
  thread.meeting.pc = CUSIM_CALLER;
  if (!grid->shape.cooperative) {
    report("barrier-divergence",
           "A grid barrier needs a launch by cudaLaunchCooperativeKernel, which makes sure that "
           "all blocks run at once.",
           {waiting_party(thread)});
    abort_kernel(cudaErrorLaunchFailure);
  }
  wait_in(&Warp::at_grid_barrier);
}

bool is_cooperative_launch() noexcept { return running != nullptr && grid->shape.cooperative; }

void reach_kernel_end() noexcept {
  running->meeting.pc = CUSIM_CALLER;
  running->warp->reached_end |= lane_bit(running->lane);
}

}  // namespace cusim
