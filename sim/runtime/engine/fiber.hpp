/// @file
/// A stack on which one CUDA thread at a time can run and be suspended.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cusim {

/// A GPU allows a thread 512 KiB of local memory. The rest is for the simulator's own calls.
inline constexpr size_t kStackBytes = size_t{640} << 10;

/// fiber_boost.cpp implements this, or fiber_posix.cpp, more slowly, where Boost is missing.
/// Both keep their state at the top of the stack, so a fiber needs no cleaning up.
class Fiber {
 public:
  /// `entry` must never return.
  Fiber(void (*entry)(), char* stack, size_t stack_bytes);

  void resume();
  /// Called on the fiber. Returns to whoever resumed it.
  void suspend();

  char* stack() const { return stack_; }

 private:
  struct Context;

  char* stack_;
  Context* context_;
};

}  // namespace cusim
