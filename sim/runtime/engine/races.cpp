#include "runtime/engine/races.hpp"

#include <cstring>

#include "runtime/engine/bad_addresses.hpp"
#include "runtime/engine/parties.hpp"
#include "runtime/report/journal.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

constexpr const char* kWithinWarp =
    "The lanes of a warp do not run in lockstep: they need __syncwarp() or __syncthreads() "
    "between the two.";
constexpr const char* kBetweenWarps = "No __syncthreads() lies between the two.";
constexpr const char* kBetweenBlocks =
    "Blocks run in any order, or at once. Use an atomic, or a second launch.";
constexpr const char* kBetweenStreams =
    "The two are in different streams, and no event or synchronization orders them.";
constexpr const char* kBeforeArrival =
    "That is an asynchronous copy, and its thread has not committed it and waited for it.";
constexpr const char* kWithHost = "The host has not waited for that work to finish.";

const char* verb(Use use) {
  if (use == Use::atomic) return "updates";
  return writes(use) ? "writes" : "reads";
}

void report_race(Party party, const Site& site, Stamp earlier, const Region& region,
                 uintptr_t address, const char* advice) {
  Party other = party_of(earlier);
  Use use = site.use;
  Use other_use = earlier.site().use;
  const bool one_kernel = advice != kBetweenStreams && advice != kWithHost;
  if (one_kernel && !writes(other_use)) {  // Which came first is chance. The reader is the victim.
    std::swap(party, other);
    std::swap(use, other_use);
    first_occurrence("raced read", earlier.site().pc);
  }
  report("race",
         concat(name(party), " ", verb(use), " byte ", address - region.begin, " of ",
                describe(region), ", which ", name(other),
                other.in_kernel && !one_kernel ? " in " + other.actor : "", " ", verb(other_use),
                " at ", short_name(other.where), ". ", advice),
         {party, other});
}

uint32_t cell_value(uintptr_t address, size_t bytes) {
  uint32_t value = 0;
  std::memcpy(&value, reinterpret_cast<const void*>(address), bytes);
  return value;
}

/// Whether the two kinds of access may meet at `address` without any order.
bool may_overlap(const Site& a, const Site& b, uintptr_t address) {
  if ((a.peeks && b.use == Use::atomic) || (b.peeks && a.use == Use::atomic)) return true;
  if (!is_strong(a.use) || !is_strong(b.use)) return false;
  if (a.use == Use::atomic || b.use == Use::atomic || b.region->space != Space::shared) return true;
  // Volatile shared memory is a flag only if a fence goes with it. Otherwise it is the old trick
  // of counting on lanes to run in lockstep.
  return grid->handoffs.is_flag(*running, address, true);
}

/// Null if `earlier` is ordered before the running thread's access, else what is missing.
const char* missing_order(Stamp earlier, const Site& site) {
  const Thread& thread = *running;
  const Tick tick = earlier.tick();
  if (tick < grid->start) return work_horizon.covers(tick) ? nullptr : kBetweenStreams;
  if (tick < grid->barrier) return nullptr;

  const uint64_t block = tick >= thread.block->turn_start ? thread.block->id : block_at(tick);
  const char* missing = kBetweenBlocks;
  if (block == thread.block->id) {
    if (tick < thread.block->barrier || earlier.thread() == thread.rank) return nullptr;
    missing = kBetweenWarps;
    if (earlier.thread() / kLanes == thread.rank / kLanes) {
      const Warp& warp = *thread.warp;
      const LaneClocks& clocks = writes(earlier.site().use) ? warp.synchronized : warp.met;
      if (tick < clocks.heard(thread.lane, static_cast<int>(earlier.thread() % kLanes)))
        return nullptr;
      missing = kWithinWarp;
    }
  }
  if (thread.acquired == nullptr && thread.block->acquired == nullptr) return missing;
  // A search that fails is a long one, so it is not repeated for a race that is already known.
  if (has_occurred("race", site.pc, earlier.site().pc)) return nullptr;
  return grid->handoffs.orders(earlier, block, thread) ? nullptr : missing;
}

/// Calls `on_race(stamp, offset)` for earlier accesses to a page's range that `horizon` lacks.
template <typename OnRace>
void check_page(const ShadowPage& page, size_t begin, size_t end, const Site& site,
                const Horizon& horizon, OnRace on_race) {
  for (const Slot slot : kSlots) {
    if (slot != kLastWrite && !writes(site.use)) return;
    page.for_each_run(slot, begin, end, [&](Stamp earlier, size_t offset) {
      if (!horizon.covers(earlier.tick())) on_race(earlier, offset);
    });
  }
}

}  // namespace

void check_closely(Stamp earlier, const Site& site, uintptr_t address, size_t bytes) {
  if (may_overlap(earlier.site(), site, address)) return;
  const char* missing = missing_order(earlier, site);
  if (missing == nullptr) return;
  if (&earlier.site() == &site && missing != kBetweenStreams) {
    running->overwrites.push_back(
        {&site, site.region, address, bytes, cell_value(address, bytes), earlier, missing});
  } else if (first_occurrence("race", site.pc, earlier.site().pc)) {
    report_race(party_of(*running, site.pc), site, earlier, *site.region, address, missing);
  }
}

void report_early_read(Stamp copy, const Site& site, uintptr_t address) {
  if (!first_occurrence("race", site.pc, copy.site().pc)) return;
  report_race(party_of(*running, site.pc), site, copy, *site.region, address, kBeforeArrival);
}

void judge_overwrites(Thread& thread) {
  for (const auto& [site, region, address, bytes, old_value, earlier, advice] : thread.overwrites) {
    if (region->freed) continue;
    if (cell_value(address, bytes) == old_value) {
      if (has_occurred("race", site->pc, site->pc)) continue;
      note(site->pc,
           "Several threads write the same value to one address here. With different values it "
           "would be a race.");
    } else if (first_occurrence("race", site->pc, site->pc)) {
      report_race(party_of(thread, site->pc), *site, earlier, *region, address, advice);
    }
  }
  thread.overwrites.clear();
}

void report_unwritten_reads() {
  for (const auto& [pc, reader, region, address] : grid->unwritten_reads) {
    if (!has_occurred("raced read", pc)) report_uninitialized(reader, *region, address);
  }
}

void access_range_in_stream(Region& region, uintptr_t address, size_t bytes, const Site& site) {
  const Stamp stamp(now, 0, site);
  region.shadow.for_each_page(
      address, bytes, [&](ShadowPage& page, uintptr_t page_address, size_t begin, size_t end) {
        page.split_at(begin | end);
        check_page(page, begin, end, site, work_horizon, [&](Stamp earlier, size_t offset) {
          if (earlier.tick() == now || !first_occurrence("race", site.pc, earlier.site().pc))
            return;
          report_race(party_of(stamp), site, earlier, region, page_address + offset,
                      kBetweenStreams);
        });
        if (writes(site.use)) {
          for (const Slot slot : kSlots) {
            page.set_range(slot, begin, end, slot == kLastWrite ? stamp : Stamp());
          }
          return;
        }
        bool supersedes = true;
        page.for_each_run(kFirstRead, begin, end, [&](Stamp earlier, size_t /*offset*/) {
          supersedes = supersedes && work_horizon.covers(earlier.tick());
        });
        page.set_range(supersedes ? kFirstRead : kLastRead, begin, end, stamp);
      });
}

void access_range_on_host(Region& region, uintptr_t address, size_t bytes, const Site& site) {
  // Whatever is submitted later comes after this access, so it leaves no stamp.
  const Horizon horizon = host_horizon();
  if (horizon.settled > now) return;
  region.shadow.for_each_page(
      address, bytes, [&](ShadowPage& page, uintptr_t page_address, size_t begin, size_t end) {
        check_page(page, begin, end, site, horizon, [&](Stamp earlier, size_t offset) {
          if (!first_occurrence("race", site.pc, earlier.site().pc)) return;
          report_race(host_party(site.pc), site, earlier, region, page_address + offset, kWithHost);
        });
      });
}

}  // namespace cusim
