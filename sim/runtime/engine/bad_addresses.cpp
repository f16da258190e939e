#include "runtime/engine/bad_addresses.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

#include "runtime/engine/parties.hpp"
#include "runtime/report/journal.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

constexpr uintptr_t kNullPageBytes = 1 << 20;

bool is_mapped(uintptr_t address) {
  const uintptr_t page = address - address % sysconf(_SC_PAGESIZE);
  return msync(reinterpret_cast<void*>(page), 1, MS_ASYNC) == 0;
}

std::string action(const Party& party, Use use, size_t bytes) {
  return concat(name(party), writes(use) ? " writes " : " reads ", bytes,
                bytes == 1 ? " byte" : " bytes");
}

std::string position(const Party& party, const Region& region, uintptr_t address, size_t bytes) {
  const auto offset = static_cast<int64_t>(address - region.begin);
  std::string text = concat(" at offset ", offset, " of ", describe(region), ".");
  if (party.in_kernel && region.bytes >= bytes && region.bytes % bytes == 0) {
    text += concat(" That is element ", offset / static_cast<int64_t>(bytes),
                   "; the elements are 0 to ", region.bytes / bytes - 1, ".");
  }
  if (offset < -(int64_t{1} << 29))
    text += " So large a negative index suggests that an int overflowed.";
  return text;
}

}  // namespace

void report_bad_address(const Party& party, Use use, uintptr_t address, size_t bytes) {
  const std::string access = action(party, use, bytes);
  const Region* region = nearest_region(address);
  if (region != nullptr && region->freed) {
    report("use-after-free",
           concat(access, " of ", describe(*region), ", freed at ",
                  short_name(source_line(region->freed_at)), "."),
           {party});
  } else if (region != nullptr) {
    report("out-of-bounds", access + position(party, *region, address, bytes), {party});
  } else if (address < kNullPageBytes) {
    report("out-of-bounds", access + " through a null pointer.", {party});
  } else if (!is_mapped(address)) {
    report("out-of-bounds",
           access + " far from any allocation. The pointer was never set, or the index is wild.",
           {party});
  } else {
    report("host-pointer",
           access +
               " of host memory as if it were device memory. The device can only use memory "
               "from cudaMalloc, cudaMallocManaged or cudaMallocHost.",
           {party});
  }
}

void report_misaligned(const Party& party, const Site& site, uintptr_t address, size_t bytes) {
  report("misaligned",
         concat(action(party, site.use, bytes), " at offset ", address - site.begin, " of ",
                describe(*site.region), ". The address of such an access must be a multiple of ",
                bytes, "."),
         {party});
}

void report_uninitialized(const Party& party, const Region& region, uintptr_t address) {
  report(
      "uninitialized",
      concat(name(party), " reads byte ", address - region.begin, " of ", describe(region),
             region.space == Space::shared
                 ? ", which no thread of its block has written."
                 : ", which nothing has written. Is a copy or a cudaMemset missing or too short?"),
      {party});
}

void report_device_pointer(const Party& party, Use use, const Region& region) {
  report("device-pointer",
         concat(name(party), writes(use) ? " writes " : " reads ", describe(region),
                " as if it were host memory. It is on the device, and only a kernel or a copy in ",
                "the right direction can reach it."),
         {party});
}

AddressRange read_only_segment(uintptr_t address) {
  for (const uint3* built_in : {&threadIdx, &blockIdx, &blockDim, &gridDim}) {
    const AddressRange variable{reinterpret_cast<uintptr_t>(built_in), sizeof *built_in};
    if (variable.holds(address)) return variable;
  }
  AddressRange found{address, 0};
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* data) {
        auto& result = *static_cast<AddressRange*>(data);
        for (const auto& header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          const bool read_only = header.p_type == PT_GNU_RELRO ||
                                 (header.p_type == PT_LOAD && (header.p_flags & PF_W) == 0);
          const AddressRange segment{object->dlpi_addr + header.p_vaddr, header.p_memsz};
          if (!read_only || !segment.holds(result.begin)) continue;
          result = segment;
          return 1;
        }
        return 0;
      },
      &found);
  return found;
}

}  // namespace cusim
