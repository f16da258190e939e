#include "runtime/engine/host_access.hpp"

#include <cstdlib>
#include <utility>

#include "runtime/engine/bad_addresses.hpp"
#include "runtime/engine/parties.hpp"
#include "runtime/engine/races.hpp"
#include "runtime/report/journal.hpp"

namespace cusim {

void check_host_access(uintptr_t address, size_t bytes, Use use, uintptr_t pc) {
  const std::scoped_lock lock(simulator_mutex);
  Region* region = find_region(address);
  if (bytes == 0 || (region == nullptr && !arena.holds(address))) return;

  if (region != nullptr && !region->freed && !region->host_may_access()) {
    // A variable's constructor runs before it is registered, so this is a later, wrong access.
    if (first_occurrence("device-pointer", pc)) report_device_pointer(host_party(pc), use, *region);
    if (region->origin == Origin::variable) return;
    std::exit(EXIT_FAILURE);  // With a GPU, the program would crash here.
  }
  if (region == nullptr || region->freed || !region->holds(address, bytes)) {
    if (!arena.holds(address)) return;  // It starts in registered memory and goes on past it.
    report_bad_address(host_party(pc), use, address, bytes);
    std::exit(EXIT_FAILURE);
  }

  if (region->space == Space::managed) {
    region->shadow.for_each_page(address, bytes, [](ShadowPage& page, auto... /*range*/) {
      if (std::exchange(page.on_device, false)) ++host_page_faults;
    });
  }
  const auto check = in_host_callback ? access_range_in_stream : access_range_on_host;
  check(*region, address, bytes, site_at(pc, use));
}

void note_host_work(uintptr_t address, size_t bytes) {
  const std::scoped_lock lock(simulator_mutex);
  if (bytes <= kHostPieceBytes) host_pieces->insert(address / kHostPieceBytes);
}

uint64_t take_host_work() {
  if (host_pieces == nullptr) host_pieces = new std::unordered_set<uintptr_t>;
  return std::exchange(*host_pieces, {}).size() * kHostPieceBytes;
}

void observe_host_read(const void* address, size_t bytes) {
  host_access(reinterpret_cast<uintptr_t>(address), bytes, Use::read, CUSIM_CALLER);
}

}  // namespace cusim
