#include "runtime/engine/shadow.hpp"

namespace cusim {

void ShadowPage::set_range(Slot slot, size_t begin, size_t end, Stamp stamp) {
  if (end - begin == kPageBytes) {
    uniform_[slot] = stamp;
    cells_[slot] = std::vector<Stamp>();
    return;
  }
  for (size_t at = begin; at < end; at += cell_bytes()) set(slot, at, stamp);
}

void ShadowPage::clear() {
  uniform_ = {};
  for (std::vector<Stamp>& cells : cells_) cells.clear();
}

void ShadowPage::spread(Slot slot) { cells_[slot].assign(kPageBytes >> shift_, uniform_[slot]); }

void ShadowPage::refine(int shift) {
  for (std::vector<Stamp>& cells : cells_) {
    if (cells.empty()) continue;
    std::vector<Stamp> finer(kPageBytes >> shift);
    for (size_t i = 0; i < finer.size(); ++i) finer[i] = cells[i >> (shift_ - shift)];
    cells = std::move(finer);
  }
  shift_ = shift;
}

void Shadow::clear() {
  for (const std::unique_ptr<ShadowPage>& page : pages_) {
    if (page) page->clear();
  }
}

}  // namespace cusim
