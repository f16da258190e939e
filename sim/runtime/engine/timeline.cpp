#include "runtime/engine/timeline.hpp"

#include <algorithm>
#include <deque>

#include "runtime/report/symbols.hpp"

namespace cusim {
namespace {

struct QueueState {
  std::string name;
  size_t end = 0;  // One past the id of its latest operation.
  bool open = true;
};

/// Consecutive blocks that each took the same number of ticks.
struct Turns {
  Tick first_tick;
  uint64_t first_block;
  uint64_t count = 1;
  Tick ticks_each = 1;
};

std::vector<QueueState> queues;
std::deque<Work> works;
std::vector<Turns> turns;
Clock host_knows;

Horizon horizon_of(const Clock& clock) {
  Horizon horizon{&clock, now + 1};
  for (Queue queue = 0; queue < queues.size(); ++queue) {
    if (clock[queue] >= queues[queue].end) continue;
    horizon.settled = std::min(horizon.settled, works[clock[queue]].first_tick);
  }
  return horizon;
}

/// The entry whose first tick is the latest one not after `tick`.
template <typename Entries>
const auto& entry_at(const Entries& entries, Tick tick) {
  return *std::prev(std::partition_point(
      entries.begin(), entries.end(), [&](const auto& entry) { return entry.first_tick <= tick; }));
}

/// The operations that `work` waits for, without those that another of them already waited for.
std::vector<size_t> direct_predecessors(const Work& work) {
  std::vector<size_t> latest;
  for (Queue queue = 0; queue < work.after.queues(); ++queue) {
    if (work.after[queue] > 0) latest.push_back(work.after[queue] - 1);
  }
  std::vector<size_t> direct;
  for (const size_t id : latest) {
    const auto implies = [&](size_t other) { return works[other].after[works[id].queue] > id; };
    if (std::none_of(latest.begin(), latest.end(), implies)) direct.push_back(id);
  }
  return direct;
}

}  // namespace

void Clock::raise(Queue queue, size_t end) {
  if (queue >= ends_.size()) ends_.resize(queue + 1);
  ends_[queue] = std::max(ends_[queue], end);
}

void Clock::merge(const Clock& other) {
  for (Queue queue = 0; queue < other.queues(); ++queue) raise(queue, other[queue]);
}

bool Horizon::covers(Tick tick) const {
  if (tick < settled) return true;
  const Work& work = work_at(tick);
  return work.id < (*clock)[work.queue];
}

Queue open_queue(std::string name) {
  // Whatever comes next follows all that the host has seen finish, so such a queue can go on.
  Queue queue = 0;
  while (queue < queues.size() && (queues[queue].open || host_knows[queue] < queues[queue].end)) {
    ++queue;
  }
  if (queue == queues.size()) queues.emplace_back();
  queues[queue].name = std::move(name);
  queues[queue].open = true;
  return queue;
}

void close_queue(Queue queue) { queues[queue].open = false; }

void begin_work(Queue queue, Clock& clock, WorkLabel label) {
  const Tick settled = horizon_of(clock).settled;
  works.push_back({works.size(), queue, ++now, clock, std::move(label), queues[queue].name,
                   longest_chain(clock) + 1});
  work_horizon = {&works.back().after, settled};
  queues[queue].end = works.size();
  clock.raise(queue, works.size());
}

const Work& current_work() { return works.back(); }
const Work& work_at(Tick tick) { return entry_at(works, tick); }
size_t work_count() { return works.size(); }

const Clock& host_clock() { return host_knows; }
Horizon host_horizon() { return horizon_of(host_knows); }
void advance_host(const Clock& clock) { host_knows.merge(clock); }

std::vector<size_t> unfinished_in(const Clock& clock) {
  std::vector<size_t> ids;
  for (Queue queue = 0; queue < clock.queues(); ++queue) {
    if (clock[queue] > host_knows[queue]) ids.push_back(clock[queue] - 1);
  }
  return ids;
}

size_t longest_chain(const Clock& clock) {
  size_t longest = 0;
  for (Queue queue = 0; queue < clock.queues(); ++queue) {
    if (clock[queue] > 0) longest = std::max(longest, works[clock[queue] - 1].chain);
  }
  return longest;
}

Clock everything() {
  Clock clock;
  for (Queue queue = 0; queue < queues.size(); ++queue) clock.raise(queue, queues[queue].end);
  return clock;
}

void begin_turn(uint64_t block) {
  ++now;
  if (!turns.empty() && block == turns.back().first_block + turns.back().count) {
    Turns& last = turns.back();
    if (last.count == 1) last.ticks_each = now - last.first_tick;
    if (now == last.first_tick + last.count * last.ticks_each) {
      ++last.count;
      return;
    }
  }
  turns.push_back({now, block});
}

uint64_t block_at(Tick tick) {
  const Turns& run = entry_at(turns, tick);
  return run.first_block + std::min((tick - run.first_tick) / run.ticks_each, run.count - 1);
}

std::vector<uintptr_t> operation_pcs(size_t first) {
  std::vector<uintptr_t> pcs;
  for (size_t id = first; id < works.size(); ++id) pcs.push_back(works[id].label.pc);
  return pcs;
}

std::vector<Operation> list_operations(size_t first) {
  std::vector<Operation> operations;
  for (size_t id = first; id < works.size(); ++id) {
    const Work& work = works[id];
    const WorkLabel& label = work.label;
    operations.push_back({id, label.kind, label.name, source_line(label.pc), work.stream,
                          label.bytes, label.direction, label.pageable, direct_predecessors(work)});
  }
  return operations;
}

}  // namespace cusim
