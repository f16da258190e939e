#include "runtime/engine/handoff.hpp"

#include "runtime/engine/state.hpp"

namespace cusim {
namespace {

/// Each block has its own shared memory at the same addresses.
std::pair<uintptr_t, uint64_t> flag_key(const Thread& thread, uintptr_t address, bool shared) {
  return {address, shared ? thread.block->id : 0};
}

/// Other threads' accesses are vouched for if a barrier and a fence came after them. The order of
/// the two is free: all threads may fence before the barrier, or only the flag's writer after it.
Fences both(Fences fences, Tick barrier) {
  return {std::min(fences.any, barrier), std::min(fences.device_wide, barrier)};
}

bool vouches_for(const Release& release, Stamp access, bool same_block) {
  const auto after_access = [&](Fences fences) {
    return access.tick() < (same_block ? fences.any : fences.device_wide);
  };
  return after_access(release.of_block) ||
         (access.thread() / kLanes == release.thread / kLanes && after_access(release.of_warp)) ||
         (access.thread() == release.thread && after_access(release.own));
}

bool vouches_for(const Knowledge& node, Stamp access, uint64_t block, bool same_block) {
  if (node.flag == nullptr) return false;
  const auto found = node.flag->releases.find(block);
  if (found == node.flag->releases.end()) return false;
  for (auto release = found->second.rbegin(); release != found->second.rend(); ++release) {
    if (release->published <= access.tick()) break;
    if (release->published <= node.read_at && vouches_for(*release, access, same_block))
      return true;
  }
  return false;
}

}  // namespace

void Handoffs::release(const Thread& thread, uintptr_t address, bool shared) {
  const Block& block = *thread.block;
  if (block.fences.any == 0) return;
  Flag& flag = flags_[flag_key(thread, address, shared)];
  flag.last_release = ++now;
  flag.releases[block.id].push_back({now, thread.rank, thread.fences,
                                     both(block.fences, thread.warp->met.all_heard()),
                                     both(block.fences, block.barrier)});
  flag.upstream = join(flag.upstream, join(thread.acquired, block.acquired));
}

void Handoffs::acquire(Thread& thread, uintptr_t address, bool shared) {
  const auto found = flags_.find(flag_key(thread, address, shared));
  if (found == flags_.end()) return;
  const Flag& flag = found->second;
  const Knowledge* known = thread.acquired;
  if (known != nullptr && known->flag == &flag && known->read_at >= flag.last_release) return;
  thread.acquired = &nodes_.emplace_back(Knowledge{&flag, now, {known, flag.upstream}});
}

bool Handoffs::is_flag(const Thread& thread, uintptr_t address, bool shared) const {
  return flags_.contains(flag_key(thread, address, shared));
}

const Knowledge* Handoffs::join(const Knowledge* a, const Knowledge* b) {
  if (a == nullptr || a == b) return b;
  if (b == nullptr) return a;
  return &nodes_.emplace_back(Knowledge{nullptr, now, {a, b}});
}

bool Handoffs::orders(Stamp earlier, uint64_t block, const Thread& thread) {
  ++searches_;
  // Breadth first: the answer is nearly always in what was learned last.
  std::vector<const Knowledge*> open{thread.acquired, thread.block->acquired};
  for (size_t i = 0; i < open.size(); ++i) {
    const Knowledge* node = open[i];
    if (node == nullptr || node->last_search == searches_ || node->read_at <= earlier.tick())
      continue;
    node->last_search = searches_;
    if (vouches_for(*node, earlier, block, block == thread.block->id)) return true;
    open.insert(open.end(), node->earlier.begin(), node->earlier.end());
  }
  return false;
}

void fence(bool device_wide) noexcept {
  if (running == nullptr) return;
  ++now;
  for (Fences* fences : {&running->fences, &running->block->fences}) {
    fences->any = now;
    if (device_wide) fences->device_wide = now;
  }
}

}  // namespace cusim
