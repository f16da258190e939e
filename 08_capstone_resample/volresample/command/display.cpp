#include "display.hpp"

#include <unistd.h>

#include <iostream>

namespace volresample {

Display::Display(size_t files)
    : shares_(files), on_terminal_(files > 0 && isatty(STDERR_FILENO) != 0) {
  draw_bar();
}

void Display::advance(size_t file, double share) {
  const std::scoped_lock lock(mutex_);
  done_ += share - shares_[file];
  shares_[file] = share;
  draw_bar();
}

void Display::print(std::ostream& stream, const std::string& line) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  stream << line + '\n' << std::flush;
  draw_bar();
}

void Display::draw_bar() const {
  if (!on_terminal_) return;
  constexpr size_t kWidth = 40;
  const double share = done_ / static_cast<double>(shares_.size());
  std::string bar(static_cast<size_t>(share * kWidth), '#');
  bar.resize(kWidth, '.');
  std::cerr << "\r[" + bar + "] " + std::to_string(static_cast<int>(100 * share)) + "% of " +
                   std::to_string(shares_.size()) + " file(s)";
}

void Display::erase_bar() const {
  if (on_terminal_) std::cerr << "\r\x1b[K";
}

}  // namespace volresample
