/// @file
/// What happens at each memory access of a kernel. This is the simulator's innermost loop.
#pragma once

#include "runtime/engine/races.hpp"
#include "runtime/engine/scheduler.hpp"

namespace cusim {

struct Access {
  uintptr_t address;
  size_t bytes;  ///< 1, 2, 4, 8 or 16.
  uintptr_t pc;
  uint64_t piece = 0;  ///< Tells apart the accesses that one instruction is split into.
  AtomicKind atomic = AtomicKind::modify;
};

/// Points `site` at the memory that `access` is in, or ends the kernel with a finding.
void locate(Site& site, const Access& access);
[[noreturn]] void fail_misaligned(const Site& site, const Access& access);
/// Keeps a read of memory with no recorded write, for report_unwritten_reads.
void read_unwritten(const Site& site, const Access& access);
/// Notes a strong read that changed nothing, and lets others run if it may be a wait.
void poll(Thread& thread, uintptr_t pc);
/// Marks the running thread's plain reads of this cell as preparing its atomic.
void mark_peeks(const ShadowPage& page, size_t offset);

/// Returns whether the cell has ever been written.
template <Use use>
CUSIM_HOT bool access_cell(const Thread& thread, const Site& site, ShadowPage& page,
                           uintptr_t address) {
  const size_t offset = address % kPageBytes;
  const Stamp stamp(now, thread.rank, site);
  const Stamp write = page.get(kLastWrite, offset);
  if (!surely_ordered(write, thread)) check_closely(write, site, address, page.cell_bytes());
  if (!writes(use) && grid->has_async_copies && write.site().starts_copies) [[unlikely]] {
    report_early_read(write, site, address);
  }
  if constexpr (writes(use)) {
    for (const Slot slot : {kFirstRead, kLastRead}) {
      const Stamp read = page.get(slot, offset);
      if (read.empty()) continue;
      if (!surely_ordered(read, thread)) check_closely(read, site, address, page.cell_bytes());
      if (!is_strong(use)) page.set(slot, offset, Stamp());
    }
    // Strong writes do not order each other, so the next one must still meet the plain accesses
    // that this one met. A plain write moves to a read's slot for that.
    if (is_strong(use) && write.tick() >= work_horizon.settled && !is_strong(write.site().use)) {
      page.set(kLastRead, offset, write);
    }
    page.set(kLastWrite, offset, stamp);
  } else {
    const bool supersedes = surely_ordered(page.get(kFirstRead, offset), thread);
    page.set(supersedes ? kFirstRead : kLastRead, offset, stamp);
  }
  return !write.empty();
}

/// Returns the access's site if it reads memory that nothing wrote, and else null.
template <Use use>
CUSIM_HOT const Site* record_access(Thread& thread, const Access& access) {
  const uintptr_t address = access.address;
  if (writes(use) && access.piece == 0) settle_overwrites(thread);
  thread.polling.trail += address;
  if constexpr (use == Use::volatile_read) poll(thread, access.pc);
  if (use != Use::atomic && --thread.accesses_left < 0) wait_in(&Warp::ready);

  Site& site = site_at(access.pc, use);
  if (address < site.begin || address >= site.end || site.end - address < access.bytes)
      [[unlikely]] {
    locate(site, access);
  }
  if (site.region == nullptr) return nullptr;
  if (address % access.bytes != 0) [[unlikely]]
    fail_misaligned(site, access);
  const Space space = site.region->space;
  if (use == Use::read && space == Space::shared) ++thread.shared_loads;
  if (!thread.has_worked) [[unlikely]] {
    thread.has_worked = true;
    ++grid->measurements.working_threads;
  }
  const uint64_t key =
      thread.path.with(access.pc + (access.piece << 48) + (static_cast<uint64_t>(space) << 44) +
                       (uint64_t{writes(use)} << 47));
  thread.warp->requests.add(thread.cursor, key + access.bytes, thread.lane, address,
                            static_cast<int>(access.bytes), site);

  ShadowPage& page = site.region->shadow.page_at(address);
  page.split_at(address | access.bytes);
  if (space == Space::managed && !page.on_device) {
    page.on_device = true;
    ++grid->measurements.managed_page_faults;
  }
  if constexpr (use == Use::volatile_read || use == Use::atomic) {
    grid->handoffs.acquire(thread, address, space == Space::shared);
  }
  if constexpr (use == Use::volatile_write || use == Use::atomic) {
    grid->handoffs.release(thread, address, space == Space::shared);
  }
  if (access.atomic == AtomicKind::compare) mark_peeks(page, address % kPageBytes);

  bool written = false;
  for (uintptr_t cell = address; cell < address + access.bytes; cell += page.cell_bytes()) {
    written |= access_cell<use>(thread, site, page, cell);
  }
  if constexpr (use == Use::write || use == Use::volatile_write) {
    ++grid->progress;
    return nullptr;
  }
  return written || access.atomic == AtomicKind::exchange ? nullptr : &site;
}

template <Use use>
CUSIM_HOT void device_access(Thread& thread, const Access& access) {
  if (const Site* site = record_access<use>(thread, access)) read_unwritten(*site, access);
}

/// A copy of a structure or a memcpy, split into the widest words that it is aligned for. A
/// structure's padding is never written, so one written word is enough.
template <Use use>
void device_range_access(Thread& thread, uintptr_t address, size_t bytes, uintptr_t pc) {
  if (thread.owns(address)) return;
  const size_t word = size_t{1} << __builtin_ctzl(address | bytes | 4);
  bool any_written = false;
  for (size_t piece = 0; piece < bytes / word; ++piece) {
    const Access access{address + piece * word, word, pc, piece};
    const Site* unwritten = record_access<use>(thread, access);
    any_written = any_written || unwritten == nullptr;
    if (!any_written && piece + 1 == bytes / word) read_unwritten(*unwritten, access);
  }
}

}  // namespace cusim
