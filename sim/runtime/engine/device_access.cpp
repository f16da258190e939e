#include "runtime/engine/device_access.hpp"

#include <cstring>
#include <utility>

#include "runtime/engine/bad_addresses.hpp"
#include "runtime/engine/parties.hpp"
#include "runtime/engine/shared_memory.hpp"
#include "runtime/report/journal.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

// Divisible by the few reads that a waiting loop makes, so that its trail repeats exactly.
constexpr int kPollsPerTurn = 24;

/// Some writes go unobserved, such as the C library's to managed memory. So memory counts as
/// unwritten only if it also still holds what it started with.
bool is_pristine(const Region& region, const Access& access) {
  const size_t width =
      region.space == Space::managed ? std::max<size_t>(access.bytes, 4) : access.bytes;
  const uintptr_t begin = access.address - access.address % width;
  const auto* bytes = reinterpret_cast<const uint8_t*>(begin);
  const uint8_t initial = region.space == Space::global ? 0 : kPoisonByte;
  return std::all_of(bytes, bytes + std::min(width, region.end() - begin),
                     [&](uint8_t byte) { return byte == initial; });
}

}  // namespace

void locate(Site& site, const Access& access) {
  Region* region = find_region(access.address);
  if (region != nullptr && !region->freed && region->holds(access.address, access.bytes)) {
    if (region->space == Space::constant && writes(site.use)) {
      report("out-of-bounds", concat("A kernel cannot write ", describe(*region), "."),
             {party_of(*running, site.pc)});
      abort_kernel(cudaErrorIllegalAddress);
    }
    if (region->space == Space::shared) include_in_launch(*region);
    site.begin = region->begin;
    site.end = region->end();
    site.region = region;
    return;
  }
  // String literals, tables of constants and virtual functions exist on the device too.
  const AddressRange segment = read_only_segment(access.address);
  if (segment.bytes == 0 || writes(site.use)) {
    report_bad_address(party_of(*running, site.pc), site.use, access.address, access.bytes);
    abort_kernel(cudaErrorIllegalAddress);
  }
  site.begin = segment.begin;
  site.end = segment.begin + segment.bytes;
  site.region = nullptr;
}

void fail_misaligned(const Site& site, const Access& access) {
  report_misaligned(party_of(*running, site.pc), site, access.address, access.bytes);
  abort_kernel(cudaErrorMisalignedAddress);
}

void read_unwritten(const Site& site, const Access& access) {
  const Region& region = *site.region;
  const bool starts_unwritten =
      region.space == Space::shared ||
      (region.origin == Origin::allocation && region.space != Space::pinned);
  if (!starts_unwritten || !is_pristine(region, access) ||
      !first_occurrence("uninitialized", site.pc))
    return;
  grid->unwritten_reads.push_back({site.pc, party_of(*running, site.pc), &region, access.address});
}

void poll(Thread& thread, uintptr_t pc) {
  Polling& polling = thread.polling;
  if (++polling.reads < kPollsPerTurn) return;
  if (polling.trail != polling.previous_trail) ++grid->progress;
  polling = {.previous_trail = polling.trail};
  thread.meeting.pc = pc;
  wait_in(&Warp::polling);
}

void mark_peeks(const ShadowPage& page, size_t offset) {
  for (const Slot slot : {kFirstRead, kLastRead}) {
    const Stamp read = page.get(slot, offset);
    if (read.tick() >= running->block->turn_start && read.thread() == running->rank) {
      read.site().peeks = true;
    }
  }
}

uint64_t begin_atomic(volatile void* address, size_t bytes, AtomicKind kind) noexcept {
  if (running != nullptr && !running->owns(reinterpret_cast<uintptr_t>(address))) {
    device_access<Use::atomic>(
        *running, {reinterpret_cast<uintptr_t>(address), bytes, CUSIM_CALLER, 0, kind});
  }
  uint64_t value = 0;
  std::memcpy(&value, const_cast<void*>(address), bytes);
  return value;
}

void finish_atomic(volatile void* address, size_t bytes, uint64_t value) noexcept {
  const bool changes = std::memcmp(const_cast<void*>(address), &value, bytes) != 0;
  std::memcpy(const_cast<void*>(address), &value, bytes);
  if (running == nullptr) return;
  if (changes) {
    ++grid->progress;
    if (--running->accesses_left < 0) wait_in(&Warp::ready);
  } else {
    poll(*running, CUSIM_CALLER);
  }
}

}  // namespace cusim
