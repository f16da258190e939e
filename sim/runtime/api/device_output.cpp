#include "runtime/api/device_output.hpp"

#include <cstdio>
#include <cstdlib>

#include "runtime/report/journal.hpp"

namespace cusim {
namespace {

constexpr size_t kOutputBytes = size_t{8} << 20;

std::string pending_output;
uintptr_t first_printed_at = 0;

}  // namespace

void print_on_device(uintptr_t pc, const char* format, va_list arguments) {
  if (pending_output.size() > kOutputBytes) {
    return note(pc, "The buffer for kernels' output is full, and further lines are lost.");
  }
  if (pending_output.empty()) first_printed_at = pc;
  char* text = nullptr;
  if (vasprintf(&text, format, arguments) < 0) return;
  pending_output += text;
  std::free(text);
}

void flush_device_output() {
  if (pending_output.empty()) return;
  std::fputs(pending_output.c_str(), stdout);
  std::fflush(stdout);
  pending_output.clear();
}

void note_unflushed_output() {
  if (pending_output.empty()) return;
  note(first_printed_at,
       "What this printed was lost, because the program ended without waiting for the device. "
       "Call cudaDeviceSynchronize().");
}

}  // namespace cusim
