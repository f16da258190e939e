#include "runtime/report/journal.hpp"

#include <cctype>
#include <cstdio>
#include <set>
#include <utility>

#include "runtime/engine/host_access.hpp"
#include "runtime/report/host_activity.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

constexpr size_t kMostFindings = 100;

struct LaunchRecord {
  const Kernel* kernel;
  WorkLabel label;
  Measurements measurements;
};

struct Journal {
  std::set<std::tuple<uintptr_t, uintptr_t, std::string_view>> occurrences;
  std::vector<Finding> findings;
  std::vector<Note> notes;
  std::vector<LaunchRecord> launches;
  size_t first_operation = 0;
};

Journal journal;
bool silent = false;

void print(const SourceLine& where, std::string_view label, const std::string& message) {
  if (silent) return;
  const std::string place = where.file.empty() ? "simulator" : concat(where.file, ":", where.line);
  std::fflush(stdout);
  std::fputs(concat(place, ": ", label, ": ", message, "\n").c_str(), stderr);
}

bool same_lines(const Finding& a, const Finding& b) {
  return a.kind == b.kind &&
         std::is_permutation(a.parties.begin(), a.parties.end(), b.parties.begin(), b.parties.end(),
                             [](const Party& x, const Party& y) { return x.where == y.where; });
}

void accumulate(AccessCost& total, const AccessCost& part) {
  total.requests += part.requests;
  total.active_lanes += part.active_lanes;
  total.distinct_bytes += part.distinct_bytes;
  total.cost += part.cost;
  total.ideal_cost += part.ideal_cost;
  if (part.worst_cost - part.worst_ideal_cost > total.worst_cost - total.worst_ideal_cost) {
    total.worst_offsets = part.worst_offsets;
    total.worst_cost = part.worst_cost;
    total.worst_ideal_cost = part.worst_ideal_cost;
  }
}

std::vector<AccessCost> accesses_by_line(const Tallies& tallies) {
  std::map<std::tuple<std::string, int, std::string, std::string, int>, AccessCost> merged;
  for (auto [key, cost] : tallies.by_site()) {
    const auto [pc, use, space, bytes] = key;
    cost.where = source_line(pc);
    cost.space = space == Space::shared     ? "shared"
                 : space == Space::constant ? "constant"
                                            : "global";
    cost.operation = use == Use::atomic ? "atomic" : writes(use) ? "store" : "load";
    cost.bytes_per_lane = bytes;
    const auto [entry, is_new] = merged.try_emplace(
        {cost.where.file, cost.where.line, cost.space, cost.operation, bytes}, cost);
    if (!is_new) accumulate(entry->second, cost);
  }
  std::vector<AccessCost> accesses;
  accesses.reserve(merged.size());
  for (auto& [key, cost] : merged) accesses.push_back(std::move(cost));
  return accesses;
}

std::vector<BarrierCount> barriers_by_line(const std::map<uintptr_t, uint64_t>& by_pc) {
  std::map<std::pair<std::string, int>, uint64_t> merged;
  for (const auto& [pc, count] : by_pc)
    merged[{source_line(pc).file, source_line(pc).line}] += count;
  std::vector<BarrierCount> barriers;
  barriers.reserve(merged.size());
  for (const auto& [where, count] : merged)
    barriers.push_back({{where.first, where.second}, count});
  return barriers;
}

Launch summarize(const LaunchRecord& record) {
  const auto& [kernel, label, measurements] = record;
  return {kernel->name,
          kernel->signature,
          source_line(label.pc),
          {label.grid.x, label.grid.y, label.grid.z},
          {label.block.x, label.block.y, label.block.z},
          measurements.shared_bytes,
          measurements.managed_page_faults,
          measurements.overlapped_copy_bytes,
          measurements.matrix_multiply_adds,
          measurements.working_threads,
          accesses_by_line(measurements.tallies),
          barriers_by_line(measurements.barriers)};
}

}  // namespace

bool first_occurrence(std::string_view topic, uintptr_t pc, uintptr_t other_pc) {
  return journal.occurrences.insert({pc, other_pc, topic}).second;
}

bool has_occurred(std::string_view topic, uintptr_t pc, uintptr_t other_pc) {
  return journal.occurrences.contains({pc, other_pc, topic});
}

void report(const char* kind, std::string message, std::vector<Party> parties) {
  if (!message.starts_with("cuda")) message[0] = static_cast<char>(std::toupper(message[0]));
  Finding finding{kind, std::move(message), std::move(parties)};
  const auto is_repeat = [&](const Finding& other) { return same_lines(finding, other); };
  if (journal.findings.size() == kMostFindings ||
      std::any_of(journal.findings.begin(), journal.findings.end(), is_repeat)) {
    return;
  }
  const Party& culprit = finding.parties.front();
  print(culprit.where, culprit.in_kernel ? concat(kind, " in ", culprit.actor) : kind,
        finding.message);
  journal.findings.push_back(std::move(finding));
}

void note(uintptr_t pc, std::string_view message) {
  if (!first_occurrence("note", pc, std::hash<std::string_view>()(message))) return;
  journal.notes.push_back({source_line(pc), std::string(message)});
  print(journal.notes.back().where, "note", journal.notes.back().message);
}

void record_launch(const Kernel& kernel, const WorkLabel& label, Measurements measurements) {
  journal.launches.push_back({&kernel, label, std::move(measurements)});
}

Report take_report() {
  Journal taken = std::exchange(journal, {});
  journal.first_operation = work_count();

  std::vector<uintptr_t> pcs = operation_pcs(taken.first_operation);
  for (const LaunchRecord& launch : taken.launches) {
    for (const auto& [key, cost] : launch.measurements.tallies.by_site())
      pcs.push_back(std::get<0>(key));
    for (const auto& [pc, count] : launch.measurements.barriers) pcs.push_back(pc);
  }
  for (const uintptr_t pc : call_pcs()) pcs.push_back(pc);
  prepare_source_lines(pcs);

  Report result{std::move(taken.findings),
                std::move(taken.notes),
                {},
                list_operations(taken.first_operation)};
  result.host_page_faults = std::exchange(host_page_faults, 0);
  take_host_activity(result);
  for (const LaunchRecord& launch : taken.launches) result.launches.push_back(summarize(launch));
  return result;
}

void silence() { silent = true; }

}  // namespace cusim
