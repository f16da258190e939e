// Functions of the C and C++ libraries that both host and device code may call. cusimcc redirects
// the program's calls of `name` to `cusim_name`.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/api/device_output.hpp"
#include "runtime/engine/bad_addresses.hpp"
#include "runtime/engine/hooks.hpp"
#include "runtime/engine/parties.hpp"
#include "runtime/engine/scheduler.hpp"
#include "runtime/report/journal.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

void* move_bytes(void* to, const void* from, size_t bytes, uintptr_t pc) {
  observe_read(from, bytes, pc);
  observe_write(to, bytes, pc);
  return std::memmove(to, from, bytes);
}

void* set_bytes(void* to, int value, size_t bytes, uintptr_t pc) {
  observe_write(to, bytes, pc);
  return std::memset(to, value, bytes);
}

void* device_malloc(size_t bytes, uintptr_t pc) {
  const Region* region = allocate_region(std::max<size_t>(bytes, 1), Space::global, "malloc", pc);
  return region == nullptr ? nullptr : reinterpret_cast<void*>(region->begin);
}

/// Frees `pointer` if the device is involved, and returns whether it was.
bool free_on_device(void* pointer, uintptr_t pc) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (pointer == nullptr || (running == nullptr && !arena.holds(address))) return false;
  Region* region = find_region(address);
  if (running == nullptr) {
    report("invalid-free",
           "Memory from CUDA is given to free or delete. Use cudaFree or cudaFreeHost.",
           {host_party(pc)});
  } else if (region == nullptr || region->begin != address || region->name != "malloc" ||
             region->freed) {
    report("invalid-free", "A kernel frees memory that no kernel allocated, or frees it twice.",
           {party_of(*running, pc)});
  } else {
    free_region(*region, pc);
  }
  return true;
}

}  // namespace

void trap() noexcept {
  const Party party = party_of(device_thread("__trap"), CUSIM_CALLER);
  report("assertion", name(party) + " calls __trap().", {party});
  abort_kernel(cudaErrorLaunchFailure);
}

long long read_clock() noexcept {
  static long long readings = 0;
  note(CUSIM_CALLER, "The simulator's clock only counts how often it is read. It is not a GPU's.");
  return readings += 1000;
}

#pragma GCC visibility push(default)
extern "C" {

#define CUSIM_MOVE(name)                                 \
  void* name(void* to, const void* from, size_t bytes) { \
    return move_bytes(to, from, bytes, CUSIM_CALLER);    \
  }
#define CUSIM_SET_BYTES(name)                         \
  void* name(void* to, int value, size_t bytes) {     \
    return set_bytes(to, value, bytes, CUSIM_CALLER); \
  }
CUSIM_MOVE(cusim_memcpy)
CUSIM_MOVE(cusim_memmove)
CUSIM_SET_BYTES(cusim_memset)
// Newer compilers call these themselves.
CUSIM_MOVE(__tsan_memcpy)
CUSIM_MOVE(__tsan_memmove)
CUSIM_SET_BYTES(__tsan_memset)

#define CUSIM_ALLOCATE(name, on_host)                                                \
  void* name(size_t bytes) {                                                         \
    return running != nullptr ? device_malloc(bytes, CUSIM_CALLER) : on_host(bytes); \
  }
#define CUSIM_FREE(name, on_host)                                 \
  void name(void* pointer) {                                      \
    if (!free_on_device(pointer, CUSIM_CALLER)) on_host(pointer); \
  }
CUSIM_ALLOCATE(cusim_malloc, std::malloc)
CUSIM_ALLOCATE(cusim__Znwm, operator new)
CUSIM_ALLOCATE(cusim__Znam, operator new[])
CUSIM_FREE(cusim_free, std::free)
CUSIM_FREE(cusim__ZdlPv, operator delete)
CUSIM_FREE(cusim__ZdlPvm, operator delete)
CUSIM_FREE(cusim__ZdaPv, operator delete[])
CUSIM_FREE(cusim__ZdaPvm, operator delete[])

int cusim_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int result = 0;
  if (running != nullptr) {
    print_on_device(CUSIM_CALLER, format, arguments);
  } else {
    result = std::vprintf(format, arguments);
  }
  va_end(arguments);
  return result;
}

[[noreturn]] void cusim___assert_fail(const char* condition, const char* /*file*/,
                                      unsigned /*line*/, const char* /*function*/) {
  const Party party =
      running != nullptr ? party_of(*running, CUSIM_CALLER) : host_party(CUSIM_CALLER);
  report("assertion", concat(name(party), " fails assert(", condition, ")."), {party});
  if (running != nullptr) abort_kernel(cudaErrorAssert);
  std::exit(EXIT_FAILURE);
}
}
#pragma GCC visibility pop

}  // namespace cusim
