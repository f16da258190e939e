#include "runtime/report/host_activity.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/engine/regions.hpp"
#include "runtime/report/symbols.hpp"

namespace cusim {
namespace {

struct HostActivity {
  size_t bytes_at_start = 0;
  size_t peak_bytes = 0;
  std::map<std::pair<uintptr_t, std::string_view>, uint64_t> calls;
  std::vector<std::pair<uintptr_t, Wait>> waits;
};

HostActivity& activity() {
  static HostActivity& kept = *new HostActivity;  // Destructors of statics make calls too.
  return kept;
}

void add_calls(std::vector<CallCount>& calls, const CallCount& more) {
  const auto same = std::find_if(calls.begin(), calls.end(), [&](const CallCount& call) {
    return call.name == more.name && call.where == more.where;
  });
  if (same == calls.end()) return calls.push_back(more);
  same->count += more.count;
}

}  // namespace

void record_call(const char* name, uintptr_t pc) { ++activity().calls[{pc, name}]; }

void record_wait(const char* name, uintptr_t pc, const Clock& clock) {
  std::vector<size_t> unfinished = unfinished_in(clock);
  if (unfinished.empty()) return;
  activity().waits.emplace_back(pc, Wait{name, {}, std::move(unfinished), work_count()});
}

void record_allocation() {
  activity().peak_bytes = std::max(activity().peak_bytes, device_bytes_in_use());
}

std::vector<uintptr_t> call_pcs() {
  std::vector<uintptr_t> pcs;
  for (const auto& [call, count] : activity().calls) pcs.push_back(call.first);
  return pcs;
}

void take_host_activity(Report& report) {
  const size_t bytes = device_bytes_in_use();
  HostActivity taken = std::exchange(activity(), {bytes, bytes});
  report.peak_device_bytes = taken.peak_bytes - taken.bytes_at_start;
  for (const auto& [call, count] : taken.calls) {
    add_calls(report.calls, {std::string(call.second), source_line(call.first), count});
  }
  for (auto& [pc, wait] : taken.waits) {
    wait.where = source_line(pc);
    report.waits.push_back(std::move(wait));
  }
}

}  // namespace cusim
