// Copies that a thread starts, and that arrive when it waits for them.
#include <cstring>

#include "runtime/engine/device_access.hpp"
#include "runtime/engine/parties.hpp"
#include "runtime/report/journal.hpp"

namespace cusim {
namespace {

template <Use use>
void access_unless_local(Thread& thread, const void* pointer, size_t bytes, uintptr_t pc,
                         size_t piece) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  if (!thread.owns(address)) device_access<use>(thread, {address, bytes, pc, piece});
}

}  // namespace

void start_copy(void* to, const void* from, size_t bytes, size_t zero_fill) noexcept {
  Thread& thread = device_thread("an asynchronous copy");
  PendingCopy copy{to, bytes, CUSIM_CALLER, thread.committed_batches, thread.shared_loads};
  if (bytes > copy.data.size() || __builtin_popcountl(bytes) != 1 || zero_fill > bytes) {
    report("misaligned",
           "An asynchronous copy moves 4, 8 or 16 bytes, of which some may be zero fill.",
           {party_of(thread, copy.pc)});
    abort_kernel(cudaErrorMisalignedAddress);
  }
  const size_t piece = thread.copies.size();
  if (zero_fill == 0) {
    access_unless_local<Use::read>(thread, from, bytes, copy.pc, piece);
  } else {
    device_range_access<Use::read>(thread, reinterpret_cast<uintptr_t>(from), bytes - zero_fill,
                                   copy.pc);
  }
  std::memcpy(copy.data.data(), from, bytes - zero_fill);
  // The data may land at any time from now to the wait, so both count as writes. In between, the
  // target holds NaNs.
  access_unless_local<Use::write>(thread, to, bytes, copy.pc, piece);
  std::memset(to, 0xff, bytes);
  settle_overwrites(thread);
  site_at(copy.pc, Use::write).starts_copies = true;
  thread.copies.push_back(copy);
  grid->has_async_copies = true;
}

void commit_copies() noexcept { ++device_thread("__pipeline_commit").committed_batches; }

void await_copies(size_t newest_batches) noexcept {
  Thread& thread = device_thread("__pipeline_wait_prior");
  const Site& arrival = site_at(CUSIM_CALLER, Use::write);
  std::erase_if(thread.copies, [&](const PendingCopy& copy) {
    if (copy.batch + newest_batches >= thread.committed_batches) return false;
    if (copy.shared_loads != thread.shared_loads)
      grid->measurements.overlapped_copy_bytes += copy.bytes;
    std::memcpy(copy.to, copy.data.data(), copy.bytes);
    const auto address = reinterpret_cast<uintptr_t>(copy.to);
    if (Region* region = find_region(address)) {
      region->shadow.page_at(address).set_range(kLastWrite, address % kPageBytes,
                                                address % kPageBytes + copy.bytes,
                                                Stamp(now, thread.rank, arrival));
    }
    return true;
  });
}

}  // namespace cusim
