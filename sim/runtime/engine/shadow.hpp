/// @file
/// The latest accesses to each word of a region of memory.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "runtime/engine/stamp.hpp"

namespace cusim {

inline constexpr size_t kPageBytes = 4096;

/// Two reads are kept, so that a write by one reader still meets another reader.
enum Slot : uint8_t { kLastWrite, kFirstRead, kLastRead };
inline constexpr std::array kSlots{kLastWrite, kFirstRead, kLastRead};

/// One page's stamps. A slot costs memory only once its cells differ, which they do not after a
/// copy or a fill. Cells are words, until something narrower is accessed.
class ShadowPage {
 public:
  /// Makes cells small enough that `offset` lies on a border between two.
  void split_at(size_t offset) {
    if ((offset & (cell_bytes() - 1)) != 0) [[unlikely]]
      refine(offset % 2 == 0 ? 1 : 0);
  }
  size_t cell_bytes() const { return size_t{1} << shift_; }

  Stamp get(Slot slot, size_t offset) const {
    return cells_[slot].empty() ? uniform_[slot] : cells_[slot][offset >> shift_];
  }

  CUSIM_HOT void set(Slot slot, size_t offset, Stamp stamp) {
    if (cells_[slot].empty()) [[unlikely]] {
      if (stamp == uniform_[slot]) return;
      spread(slot);
    }
    cells_[slot][offset >> shift_] = stamp;
  }

  void set_range(Slot slot, size_t begin, size_t end, Stamp stamp);

  /// Calls `visit(stamp, offset)` wherever the stamp changes in [begin, end).
  template <typename Visit>
  void for_each_run(Slot slot, size_t begin, size_t end, Visit visit) const {
    visit(get(slot, begin), begin);
    if (cells_[slot].empty()) return;
    for (size_t at = begin + cell_bytes(); at < end; at += cell_bytes()) {
      if (get(slot, at) != get(slot, at - 1)) visit(get(slot, at), at);
    }
  }

  /// Forgets all accesses, but keeps the memory for the next ones.
  void clear();

  bool on_device = false;  ///< Where a page of managed memory is now.

 private:
  void spread(Slot slot);
  void refine(int shift);

  uint8_t shift_ = 2;
  std::array<Stamp, kSlots.size()> uniform_{};
  std::array<std::vector<Stamp>, kSlots.size()> cells_;
};

/// Pages are made on first use, so a huge allocation costs only what is touched.
class Shadow {
 public:
  Shadow() = default;
  Shadow(uintptr_t begin, size_t bytes)
      : first_page_(begin / kPageBytes), pages_((begin + bytes) / kPageBytes - first_page_ + 1) {}

  CUSIM_HOT ShadowPage& page_at(uintptr_t address) {
    std::unique_ptr<ShadowPage>& page = pages_[address / kPageBytes - first_page_];
    if (!page) [[unlikely]]
      page = std::make_unique<ShadowPage>();
    return *page;
  }

  /// Calls `visit(page, page's address, begin, end)` for each page's part of the range.
  template <typename Visit>
  void for_each_page(uintptr_t address, size_t bytes, Visit visit) {
    for (const uintptr_t end = address + bytes; address < end;) {
      const uintptr_t page = address - address % kPageBytes;
      const uintptr_t stop = std::min(end, page + kPageBytes);
      visit(page_at(address), page, address - page, stop - page);
      address = stop;
    }
  }

  void clear();

 private:
  uintptr_t first_page_ = 0;
  std::vector<std::unique_ptr<ShadowPage>> pages_;
};

}  // namespace cusim
