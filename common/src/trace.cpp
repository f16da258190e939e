#include "trace.hpp"

#ifdef WORKBOOK_WITH_CUPTI
#include <cupti.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "workbook/cuda_check.hpp"

namespace wb {
namespace {

constexpr size_t kBufferBytes = 1 << 20;

std::mutex spans_mutex;  // CUPTI may deliver from a thread of its own.
std::vector<Span> spans;

const char* copy_kind(uint8_t kind) {
  if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) return "upload";
  return kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? "download" : "copy";
}

void lend_buffer(uint8_t** buffer, size_t* bytes, size_t* most_records) {
  *buffer = new uint8_t[kBufferBytes];
  *bytes = kBufferBytes;
  *most_records = 0;  // As many as fit.
}

// Newer toolkits deliver longer records, which begin as these do.
void read_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*bytes*/,
                 size_t filled) {
  const std::scoped_lock lock(spans_mutex);
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      const auto& copy = *reinterpret_cast<CUpti_ActivityMemcpy5*>(record);
      spans.push_back({copy_kind(copy.copyKind), copy.streamId, copy.start, copy.end});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto& kernel = *reinterpret_cast<CUpti_ActivityKernel9*>(record);
      spans.push_back({"kernel", kernel.streamId, kernel.start, kernel.end});
    }
  }
  delete[] buffer;
}

}  // namespace

std::vector<Span> trace(const std::function<void()>& run) {
  const auto kinds = {CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL};
  CUDA_CHECK(cudaDeviceSynchronize());
  if (cuptiActivityRegisterCallbacks(lend_buffer, read_buffer) != CUPTI_SUCCESS) return {};
  for (const CUpti_ActivityKind kind : kinds) cuptiActivityEnable(kind);
  // CUPTI sets itself up during the first traced launch, which would open a gap of a millisecond.
  for (int time = 0; time < 2; ++time) {
    run();
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  for (const CUpti_ActivityKind kind : kinds) cuptiActivityDisable(kind);

  const std::scoped_lock lock(spans_mutex);
  std::ranges::sort(spans, {}, &Span::start_ns);
  spans.erase(spans.begin(), spans.begin() + std::ssize(spans) / 2);
  return std::exchange(spans, {});
}

}  // namespace wb
#else
std::vector<wb::Span> wb::trace(const std::function<void()>& /*run*/) { return {}; }
#endif
