#include "runtime/engine/scheduler.hpp"

#include <cstring>
#include <utility>

#include "runtime/engine/barriers.hpp"
#include "runtime/engine/fiber_pool.hpp"
#include "runtime/engine/races.hpp"
#include "runtime/engine/shared_memory.hpp"
#include "runtime/engine/timeline.hpp"
#include "runtime/engine/warp_operations.hpp"
#include "runtime/report/journal.hpp"

uint3 threadIdx, blockIdx, blockDim, gridDim;

namespace cusim {
namespace {

// Lanes take turns this long, which bounds the requests that wait for the later lanes.
constexpr int kAccessesPerTurn = 256;
// A block whose threads keep polling gives way after this many passes, even if it is busy.
constexpr int kPassesPerTurn = 64;
// This many turns of polling threads in a row, with nothing changing, is a deadlock.
constexpr uint64_t kMostIdleTurns = 200000;

uint64_t thread_turns = 0;
bool contrary_schedule = false;

// Not inlined: a fiber may serve several host threads in its life, so it must not hold on to the
// address of `running`.
__attribute__((noinline)) void run_thread_to_end() {
  Thread& thread = *running;
  const Closure& closure = grid->closure;
  constexpr size_t kAlignmentBits = 128 * 8;
  void* parameters = __builtin_alloca_with_align(closure.bytes.size(), kAlignmentBits);
  std::memcpy(parameters, closure.bytes.data(), closure.bytes.size());
  closure.run(parameters);
  settle_overwrites(thread);
  thread.warp->live &= ~lane_bit(thread.lane);
  ++grid->progress;
  thread.fiber->suspend();
}

FiberPool fibers([] {
  while (true) run_thread_to_end();
});

void resume(Thread& thread) {
  if (thread.fiber == nullptr) {
    thread.fiber = fibers.take();
    thread.stack = reinterpret_cast<uintptr_t>(thread.fiber->stack());
  }
  thread.accesses_left = kAccessesPerTurn;
  ++thread_turns;
  threadIdx = thread.index;
  running = &thread;
  thread.fiber->resume();
  running = nullptr;
  if ((thread.warp->live & lane_bit(thread.lane)) == 0) {
    fibers.give_back(std::exchange(thread.fiber, nullptr));
  }
}

void run_warp(Warp& warp) {
  warp.ready |= std::exchange(warp.polling, 0);
  while (warp.ready != 0 && grid->error == cudaSuccess) {
    const RequestLog::Number first_request = warp.requests.next();
    for_each_lane(std::exchange(warp.ready, 0), [&](int lane) {
      warp.lanes[lane].cursor = first_request;
      if (grid->error == cudaSuccess) resume(warp.lanes[lane]);
    });
    if (warp.meeting != 0) complete_warp_operations(warp);
    warp.requests.retire(warp.ready | warp.polling | warp.meeting, grid->measurements.tallies);
  }
}

bool any_lane(const Block& block, LaneMask Warp::*state) {
  return std::any_of(block.warps.begin(), block.warps.end(),
                     [&](const Warp& warp) { return warp.*state != 0; });
}

/// Runs a block until it has finished, or cannot go on without other blocks.
void run_block(Block& block) {
  begin_turn(block.id);
  block.turn_start = now;
  blockIdx = coordinates(block.id, grid->shape.grid);
  restore_shared(block);
  for (int polling_passes = 0; polling_passes < kPassesPerTurn;) {
    const uint64_t progress = grid->progress;
    for (size_t i = 0, warps = block.warps.size(); i < warps; ++i) {
      run_warp(block.warps[contrary_schedule ? warps - 1 - i : i]);
    }
    if (grid->error != cudaSuccess || !any_lane(block, &Warp::live)) return;
    if (any_lane(block, &Warp::polling)) {
      if (grid->progress == progress) break;
      ++polling_passes;
    } else if (any_lane(block, &Warp::meeting) ||
               (any_lane(block, &Warp::at_barrier) && any_lane(block, &Warp::at_grid_barrier))) {
      report_crossed_waits(block);
      grid->error = cudaErrorLaunchFailure;
      return;
    } else if (any_lane(block, &Warp::at_barrier)) {
      release_barrier(block);
      if (contrary_schedule) break;
    } else {
      break;
    }
  }
  park_shared(block);
}

std::unique_ptr<Block> make_block(dim3 extent) {
  auto block = std::make_unique<Block>();
  block->threads.resize(volume(extent));
  block->warps.resize((volume(extent) + kLanes - 1) / kLanes);
  for (unsigned rank = 0; rank < block->threads.size(); ++rank) {
    Thread& thread = block->threads[rank];
    thread.index = coordinates(rank, extent);
    thread.rank = rank;
    thread.lane = static_cast<int>(rank % kLanes);
    thread.warp = &block->warps[rank / kLanes];
    thread.block = block.get();
    if (thread.lane == 0) thread.warp->lanes = &thread;
  }
  return block;
}

/// Ticks left from the previous use lie in the past, where they order nothing.
void start_block(Block& block, uint64_t id) {
  block.id = id;
  block.fences = {};
  block.acquired = nullptr;
  for (Thread& thread : block.threads) {
    thread.polling = {};
    thread.copies.clear();
    thread.has_worked = false;
    thread.acquired = nullptr;
    thread.warp->live |= lane_bit(thread.lane);
  }
  for (Warp& warp : block.warps) {
    warp.ready = warp.live;
    warp.reached_end = 0;
  }
}

class GridRunner {
 public:
  void run() {
    uint64_t progress = grid->progress;
    uint64_t idle_since = thread_turns;
    start_blocks();
    while (!waiting_.empty() && grid->error == cudaSuccess) {
      if (!any_waiting(&Warp::polling) && !any_waiting(&Warp::ready))
        release_grid_barrier(waiting_);
      if (std::exchange(progress, grid->progress) != grid->progress) idle_since = thread_turns;
      if (thread_turns - idle_since > kMostIdleTurns) {
        report_endless_wait(waiting_);
        grid->error = cudaErrorLaunchTimeout;
        return;
      }
      if (contrary_schedule) {
        std::sort(waiting_.begin(), waiting_.end(),
                  [](const auto& a, const auto& b) { return a->id > b->id; });
      }
      for (auto& block : std::exchange(waiting_, {})) give_turn(std::move(block));
      start_blocks();
    }
  }

 private:
  void start_blocks() {
    const LaunchShape& shape = grid->shape;
    const uint64_t most_waiting =
        kMostResidentThreads / std::max<uint64_t>(volume(shape.block), kLanes);
    while (next_id_ < volume(shape.grid) && waiting_.size() < most_waiting &&
           grid->error == cudaSuccess) {
      std::unique_ptr<Block> block = spare_ ? std::move(spare_) : make_block(shape.block);
      start_block(*block, next_id_++);
      give_turn(std::move(block));
    }
  }

  void give_turn(std::unique_ptr<Block> block) {
    if (grid->error != cudaSuccess) return;
    run_block(*block);
    if (any_lane(*block, &Warp::live)) {
      waiting_.push_back(std::move(block));
    } else {
      spare_ = std::move(block);
    }
  }

  bool any_waiting(LaneMask Warp::*state) const {
    return std::any_of(waiting_.begin(), waiting_.end(),
                       [&](const auto& block) { return any_lane(*block, state); });
  }

  Blocks waiting_;
  std::unique_ptr<Block> spare_;
  uint64_t next_id_ = 0;
};

}  // namespace

void use_contrary_schedule(bool contrary) { contrary_schedule = contrary; }

cudaError_t run_kernel(const LaunchShape& shape, const Closure& closure) {
  Grid state{.shape = shape, .closure = closure, .start = now};
  grid = &state;
  gridDim = shape.grid;
  blockDim = shape.block;
  open_shared_memory();
  GridRunner().run();
  report_unwritten_reads();
  close_shared_memory();
  forget_site_regions();
  grid = nullptr;

  if (state.error != cudaSuccess) fibers.restart_all();
  record_launch(*closure.kernel, current_work().label, std::move(state.measurements));
  return state.error;
}

void wait_in(LaneMask Warp::*state) {
  Thread& thread = *running;
  // A thread that merely takes turns may be between announcing a store and making it.
  if (state != &Warp::ready) settle_overwrites(thread);
  thread.warp->*state |= lane_bit(thread.lane);
  thread.fiber->suspend();
}

void abort_kernel(cudaError_t error) {
  grid->error = error;
  running->fiber->suspend();
  __builtin_unreachable();
}

}  // namespace cusim
