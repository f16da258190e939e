// What WMMA needs of the engine.
#include <cstring>

#include "runtime/engine/parties.hpp"
#include "runtime/engine/scheduler.hpp"
#include "runtime/engine/warp_operations.hpp"
#include "runtime/report/journal.hpp"

namespace cusim {

void check_matrix_alignment(const void* memory, size_t stride_bytes) noexcept {
  const Thread& thread = device_thread("WMMA");
  const auto address = reinterpret_cast<uintptr_t>(memory);
  if (address % 16 == 0 && stride_bytes % 16 == 0) return;
  report("misaligned",
         "A fragment's first element and its stride must lie at multiples of 16 bytes.",
         {party_of(thread, CUSIM_CALLER)});
  abort_kernel(cudaErrorMisalignedAddress);
}

void count_multiply_adds(size_t count) noexcept {
  grid->measurements.matrix_multiply_adds += count;
}

void gather_warp(const void* own, size_t bytes, void* all) noexcept {
  Thread& thread = device_thread("WMMA");
  const uintptr_t pc = CUSIM_CALLER;
  thread.offered = own;
  if (meet_at(thread, {pc, WarpOperation::ballot, ~0U, 0, 1}) != ~0U) {
    report("barrier-divergence", "WMMA needs all 32 lanes of the warp.", {party_of(thread, pc)});
    abort_kernel(cudaErrorLaunchFailure);
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    std::memcpy(static_cast<char*>(all) + lane * bytes, thread.warp->lanes[lane].offered, bytes);
  }
  meet_at(thread, {pc, WarpOperation::ballot, ~0U});  // No lane leaves while others still read.
}

}  // namespace cusim
