/// @file
/// The threads, warps and blocks of the kernel that is running.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

#include "cusim/engine.h"
#include "runtime/engine/fiber.hpp"
#include "runtime/engine/handoff.hpp"
#include "runtime/engine/requests.hpp"

namespace cusim {

struct Block;
struct Warp;

/// A fingerprint of the calls and loop iterations that a thread is inside. Lanes with the same
/// path that reach the same instruction would run it together on a GPU.
class Path {
 public:
  uint64_t with(uint64_t value) const {
    const uint64_t mixed = (hash_ ^ value) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
  }
  void enter(uint64_t scope) {
    outer_.push_back(hash_);
    hash_ = with(scope);
  }
  void step() { hash_ = with(1); }
  void leave() {
    hash_ = outer_.back();
    outer_.pop_back();
  }

 private:
  uint64_t hash_ = 0;
  std::vector<uint64_t> outer_;
};

/// Tells a thread that waits for another, by reading an address over and over, from one at work.
struct Polling {
  int reads = 0;
  uintptr_t trail = 0;  ///< The sum of the addresses accessed since the thread last gave way.
  uintptr_t previous_trail = 0;
};

/// What a thread brings to a barrier or a warp operation, and what it takes away.
struct Meeting {
  uintptr_t pc = 0;
  WarpOperation operation = WarpOperation::sync;
  LaneMask mask = 0;
  int source = 0;
  uint64_t value = 0;
  uint64_t result = 0;
};

/// A cell that a thread is about to write, unordered with a write from the same instruction.
/// That is a race only if the two values differ, which shows once the store is done.
struct Overwrite {
  const Site* site;
  Region* region;
  uintptr_t address;
  size_t bytes;
  uint32_t old_value;
  Stamp earlier;
  const char* advice;
};

struct PendingCopy {
  void* to;
  size_t bytes;
  uintptr_t pc;
  uint64_t batch;
  uint64_t shared_loads;  ///< The thread's count when the copy started.
  std::array<char, 16> data{};
};

struct Thread {
  uint3 index{};
  unsigned rank = 0;  ///< Within the block.
  int lane = 0;
  Warp* warp = nullptr;
  Block* block = nullptr;

  Fiber* fiber = nullptr;  ///< Null until it first runs.
  uintptr_t stack = 0;
  int accesses_left = 0;  ///< Until it lets the other lanes catch up.
  RequestLog::Number cursor = 0;
  uint64_t shared_loads = 0;
  bool has_worked = false;  ///< Whether it has made an access that was counted.
  Path path;
  Polling polling;
  Meeting meeting;
  Fences fences;
  const Knowledge* acquired = nullptr;
  std::vector<Overwrite> overwrites;
  std::vector<PendingCopy> copies;
  uint64_t committed_batches = 0;
  const void* offered = nullptr;  ///< Its part in gather_warp.

  /// Whether `address` is one of its local variables, which are not observed.
  bool owns(uintptr_t address) const { return address - stack < kStackBytes; }
};

/// When each lane of a warp last heard from each other lane.
class LaneClocks {
 public:
  Tick heard(int lane, int from) const {
    return pairs_ ? std::max(all_, (*pairs_)[lane][from]) : all_;
  }
  Tick all_heard() const { return all_; }
  /// The lanes of `mask`, out of the `live` ones, meet now.
  void join(LaneMask mask, LaneMask live);

 private:
  Tick all_ = 0;
  std::unique_ptr<std::array<std::array<Tick, kLanes>, kLanes>> pairs_;
};

struct Warp {
  Thread* lanes = nullptr;
  LaneMask live = 0;
  // Each live lane is in one of these.
  LaneMask ready = 0;
  LaneMask polling = 0;
  LaneMask meeting = 0;
  LaneMask at_barrier = 0;
  LaneMask at_grid_barrier = 0;

  LaneMask reached_end = 0;  ///< Lanes that finished other than by `return`.
  LaneClocks synchronized;   ///< By `__syncwarp`, which orders memory.
  LaneClocks met;            ///< By any warp operation, after which earlier reads are over.
  RequestLog requests;
};

/// One shared variable of a block that is waiting for other blocks.
struct ParkedShared {
  Region* region;
  std::vector<char> contents;
  Shadow shadow;
};

struct Block {
  uint64_t id = 0;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  Tick turn_start = 0;
  Tick barrier = 0;  ///< When it last passed `__syncthreads`.
  int votes = 0;     ///< How many threads voted true there.
  Fences fences;     ///< The latest of any of its threads.
  const Knowledge* acquired = nullptr;
  std::vector<ParkedShared> parked;
};

struct LaunchShape {
  dim3 grid;
  dim3 block;
  size_t dynamic_shared_bytes = 0;
  bool cooperative = false;
};

/// A kernel with its arguments bound.
struct Closure {
  const Kernel* kernel = nullptr;
  void (*run)(void*) = nullptr;
  std::vector<char> bytes;
};

/// The counts of one launch.
struct Measurements {
  Tallies tallies;
  std::map<uintptr_t, uint64_t> barriers;  ///< By pc.
  size_t shared_bytes = 0;
  uint64_t managed_page_faults = 0;
  uint64_t overlapped_copy_bytes = 0;
  uint64_t matrix_multiply_adds = 0;
  uint64_t working_threads = 0;
};

/// A read of memory that nothing had written. It may yet turn out to be a race with the writer.
struct UnwrittenRead {
  uintptr_t pc;
  Party reader;
  const Region* region;
  uintptr_t address;
};

struct Grid {
  const LaunchShape& shape;
  const Closure& closure;
  Tick start = 0;
  Tick barrier = 0;       ///< When it last passed a grid-wide barrier.
  uint64_t progress = 0;  ///< Rises with anything that could end another thread's wait.
  cudaError_t error = cudaSuccess;
  bool has_async_copies = false;
  std::vector<Region*> shared{};
  std::vector<UnwrittenRead> unwritten_reads{};
  Handoffs handoffs{};
  Measurements measurements{};
};

inline Grid* grid = nullptr;
/// Null while host code runs.
inline thread_local Thread* running __attribute__((tls_model("initial-exec"))) = nullptr;

/// The coordinates of element `rank` of a grid or a block.
inline uint3 coordinates(uint64_t rank, dim3 extent) {
  return {static_cast<unsigned>(rank % extent.x), static_cast<unsigned>(rank / extent.x % extent.y),
          static_cast<unsigned>(rank / extent.x / extent.y)};
}

inline uint64_t volume(dim3 extent) { return uint64_t{extent.x} * extent.y * extent.z; }

}  // namespace cusim
