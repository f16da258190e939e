/// @file
/// Lines about finished files, above a progress bar if standard error is a terminal.
#pragma once

#include <iosfwd>
#include <mutex>
#include <string>
#include <vector>

namespace volresample {

class Display {
 public:
  explicit Display(size_t files);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display() { erase_bar(); }

  void advance(size_t file, double share);
  void print(std::ostream& stream, const std::string& line);

 private:
  void draw_bar() const;
  void erase_bar() const;

  std::mutex mutex_;
  std::vector<double> shares_;
  double done_ = 0;
  bool on_terminal_;
};

}  // namespace volresample
