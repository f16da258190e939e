// The functions that -fsanitize=thread makes the compiler call before each access, and the ones
// that the rewriter adds to each loop. The sanitizer's own runtime is not linked.
#include "runtime/engine/hooks.hpp"

#include "runtime/engine/device_access.hpp"
#include "runtime/engine/host_access.hpp"
#include "runtime/report/ending.hpp"

namespace cusim {
namespace {

// Apart from its caller, so that the host's and local accesses pay nothing for its registers.
template <Use use, size_t bytes>
__attribute__((noinline)) void observe_on_device(Thread& thread, uintptr_t address, uintptr_t pc) {
  device_access<use>(thread, {address, bytes, pc});
}

template <Use use, size_t bytes>
CUSIM_HOT void observe(const void* pointer, uintptr_t pc) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (running == nullptr) {
    host_access(address, bytes, use, pc);
  } else if (!running->owns(address)) {
    observe_on_device<use, bytes>(*running, address, pc);
  }
}

template <Use use>
void observe_range(const void* pointer, size_t bytes, uintptr_t pc) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (Thread* thread = running) {
    device_range_access<use>(*thread, address, bytes, pc);
  } else {
    host_access(address, bytes, use, pc);
  }
}

}  // namespace

void observe_read(const void* address, size_t bytes, uintptr_t pc) {
  observe_range<Use::read>(address, bytes, pc);
}
void observe_write(const void* address, size_t bytes, uintptr_t pc) {
  observe_range<Use::write>(address, bytes, pc);
}

void enter_loop() noexcept {
  if (running != nullptr) running->path.enter(2);
}
void next_iteration() noexcept {
  if (running != nullptr) running->path.step();
}
void leave_loop() noexcept {
  if (running != nullptr) running->path.leave();
}

#pragma GCC visibility push(default)
extern "C" {

void __tsan_init() { watch_for_ending(); }

void __tsan_func_entry(void* caller) {
  if (running != nullptr) running->path.enter(reinterpret_cast<uintptr_t>(caller));
}
void __tsan_func_exit() {
  if (running != nullptr) running->path.leave();
}

#define CUSIM_HOOKS(use, bytes, observe_unaligned)                                             \
  void __tsan_##use##bytes(void* address) { observe<Use::use, bytes>(address, CUSIM_CALLER); } \
  void __tsan_unaligned_##use##bytes(void* address) {                                          \
    observe_unaligned(address, bytes, CUSIM_CALLER);                                           \
  }
#define CUSIM_HOOKS_OF_SIZE(bytes)                \
  CUSIM_HOOKS(read, bytes, observe_read)          \
  CUSIM_HOOKS(write, bytes, observe_write)        \
  CUSIM_HOOKS(volatile_read, bytes, observe_read) \
  CUSIM_HOOKS(volatile_write, bytes, observe_write)
CUSIM_HOOKS_OF_SIZE(1)
CUSIM_HOOKS_OF_SIZE(2)
CUSIM_HOOKS_OF_SIZE(4)
CUSIM_HOOKS_OF_SIZE(8)
CUSIM_HOOKS_OF_SIZE(16)

void __tsan_read_range(void* address, size_t bytes) { observe_read(address, bytes, CUSIM_CALLER); }
void __tsan_write_range(void* address, size_t bytes) {
  observe_write(address, bytes, CUSIM_CALLER);
}
void __tsan_vptr_read(void** address) { observe_read(address, sizeof(void*), CUSIM_CALLER); }
void __tsan_vptr_update(void** address, void* /*value*/) {
  observe_write(address, sizeof(void*), CUSIM_CALLER);
}
}
#pragma GCC visibility pop

}  // namespace cusim
