/// @file
/// Order that threads make for themselves: one passes a fence and then writes a flag with an
/// atomic or a volatile store, and another reads the flag in the same way.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "runtime/engine/stamp.hpp"

namespace cusim {

struct Thread;

/// When the latest fences were passed, or 0.
struct Fences {
  Tick any = 0;
  Tick device_wide = 0;
};

/// The accesses that one write of a flag vouches for: those before these ticks.
struct Release {
  Tick published;
  unsigned thread;
  Fences own;
  Fences of_warp;
  Fences of_block;
};

struct Flag;

/// What a thread has learned through flags. It is a graph whose nodes are shared and never change.
struct Knowledge {
  const Flag* flag;  ///< Null in a node that only joins two others.
  Tick read_at;
  std::array<const Knowledge*, 2> earlier;
  mutable uint64_t last_search = 0;
};

struct Flag {
  std::unordered_map<uint64_t, std::vector<Release>> releases;  ///< By block.
  const Knowledge* upstream = nullptr;                          ///< What its writers had learned.
  Tick last_release = 0;
};

class Handoffs {
 public:
  /// `thread` writes `address` with a strong access.
  void release(const Thread& thread, uintptr_t address, bool shared);
  /// `thread` reads `address` with a strong access.
  void acquire(Thread& thread, uintptr_t address, bool shared);
  bool is_flag(const Thread& thread, uintptr_t address, bool shared) const;

  const Knowledge* join(const Knowledge* a, const Knowledge* b);
  /// Whether `thread` has learned that the access `earlier`, made in `block`, is over.
  bool orders(Stamp earlier, uint64_t block, const Thread& thread);

 private:
  std::map<std::pair<uintptr_t, uint64_t>, Flag> flags_;
  std::deque<Knowledge> nodes_;
  uint64_t searches_ = 0;
};

}  // namespace cusim
