#include "support.hpp"

#include <algorithm>
#include <cerrno>
#include <iomanip>
#include <mutex>

namespace volresample {

std::string amount(double bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return text(std::setprecision(4), bytes, " ", kUnits[unit]);
}

void fail_with_errno(const std::string& what) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(what + ": " + cause + ".");
}

std::byte* Bytes::reserve(size_t size) {
  if (size > size_) {
    data_.reset();
    size_ = 0;
    data_ = std::make_unique_for_overwrite<std::byte[]>(size);
    size_ = size;
  }
  return data();
}

void parallel_for(int64_t count, [[maybe_unused]] int threads,
                  const std::function<void(int64_t)>& body) {
  std::exception_ptr failure;
  std::mutex mutex;
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > 1)
#endif
  for (int64_t i = 0; i < count; ++i) {
    try {
      body(i);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace volresample
