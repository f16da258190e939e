#include "runtime/report/ending.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "cusim/report_json.hpp"
#include "runtime/api/device_output.hpp"
#include "runtime/api/leaks.hpp"
#include "runtime/engine/parties.hpp"
#include "runtime/report/journal.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

// The handler allocates, which a signal may have interrupted. This ends it if it then hangs.
constexpr unsigned kHandlerSeconds = 5;

void write_report() {
  const char* path = std::getenv("CUSIM_REPORT");
  if (path == nullptr) return;
  const std::string json = to_json(take_report());
  FILE* file = std::fopen(path, "w");
  if (file == nullptr || std::fputs(json.c_str(), file) < 0 || std::fclose(file) != 0) {
    std::perror(path);
  }
}

void at_exit() {
  note_unflushed_output();
  if (std::getenv("CUSIM_REPORT") != nullptr) {
    for (const auto& [pc, message] : unreleased_resources()) note(pc, message);
  }
  write_report();
}

std::string describe_crash(int signal, const void* address) {
  if (signal == SIGFPE) return " divides an integer by zero.";
  if (signal == SIGABRT) return " aborts.";
  if (signal == SIGILL || signal == SIGTRAP) return " reaches code whose behavior is undefined.";
  const auto at = reinterpret_cast<uintptr_t>(address);
  if (running != nullptr && running->stack - at < kStackBytes) {
    return " runs out of stack. Is a recursion endless, or a local array too large?";
  }
  if (arena.holds(at)) return " touches device memory that it cannot reach.";
  return at < kPageBytes ? " uses a null pointer." : " touches memory that does not exist.";
}

void on_signal(int signal, siginfo_t* details, void* /*context*/) {
  static bool handling = false;
  if (std::exchange(handling, true)) _exit(128 + signal);
  alarm(kHandlerSeconds);
  const uintptr_t pc = innermost_program_pc();
  const Party party = running != nullptr ? party_of(*running, pc) : host_party(pc);
  if (signal == SIGTERM) {
    report("timeout", name(party) + " was still running here when the program was stopped.",
           {party});
  } else {
    report("crash", name(party) + describe_crash(signal, details->si_addr), {party});
  }
  write_report();
  std::fflush(stdout);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

}  // namespace

void watch_for_ending() {
  static bool watching = false;
  if (std::exchange(watching, true)) return;
  std::atexit(at_exit);

  // A stack of its own lets the handler run after a stack overflow.
  static std::array<char, size_t{256} << 10> handler_stack;
  const stack_t stack{
      .ss_sp = handler_stack.data(), .ss_flags = 0, .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGTERM}) {
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace cusim
