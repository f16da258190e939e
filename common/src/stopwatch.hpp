/// @file
/// Times one run on the device, from a cold cache until the whole device is idle.
#pragma once

#include <functional>

#include "workbook/buffers.hpp"

namespace wb {

class Stopwatch {
 public:
  Stopwatch();
  ~Stopwatch();
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

  double seconds(const std::function<void()>& run) const;

 private:
  DeviceBuffer<char> cache_filler_;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

}  // namespace wb
