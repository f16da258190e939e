/// @file
/// Who accessed a piece of memory, from where and when, in 8 bytes.
#pragma once

#include "runtime/engine/site.hpp"

namespace cusim {

/// Logical time. It advances whenever the simulator starts an operation, turns to a block, or
/// passes a synchronization, so a tick alone tells the operation and the block.
using Tick = uint64_t;
inline Tick now = 1;

class Stamp {
 public:
  /// No access at all. Its tick is before everything.
  Stamp() = default;
  Stamp(Tick tick, unsigned thread, const Site& site)
      : bits_(tick << kTickShift | thread << kSiteBits | site.id) {}

  Tick tick() const { return bits_ >> kTickShift; }
  unsigned thread() const { return bits_ >> kSiteBits & ((1U << kThreadBits) - 1); }
  Site& site() const { return site_by_id(static_cast<uint16_t>(bits_)); }
  bool empty() const { return bits_ == 0; }
  bool operator==(const Stamp&) const = default;

 private:
  static constexpr int kThreadBits = 10;
  static constexpr int kTickShift = kSiteBits + kThreadBits;

  uint64_t bits_ = 0;
};

}  // namespace cusim
