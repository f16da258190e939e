#include "runtime/engine/shared_memory.hpp"

#include <cstring>
#include <utility>

namespace cusim {

Shared<char[kDynamicSharedCapacity]> dynamic_shared;  // NOLINT(*-c-arrays)

namespace {

void make_unwritten(Region& region) {
  region.shadow.clear();
  std::memset(reinterpret_cast<void*>(region.begin), kPoisonByte, region.bytes);
}

}  // namespace

void open_shared_memory() {
  include_in_launch(add_region(reinterpret_cast<uintptr_t>(dynamic_shared.value),
                               grid->shape.dynamic_shared_bytes, Space::shared, Origin::variable,
                               ""));
}

void close_shared_memory() {
  for (Region* region : grid->shared) {
    grid->measurements.shared_bytes += region->bytes;
    region->in_launch = false;
  }
}

void include_in_launch(Region& region) {
  if (std::exchange(region.in_launch, true)) return;
  grid->shared.push_back(&region);
  make_unwritten(region);
}

void restore_shared(Block& block) {
  for (Region* region : grid->shared) make_unwritten(*region);
  for (ParkedShared& parked : block.parked) {
    std::copy(parked.contents.begin(), parked.contents.end(),
              reinterpret_cast<char*>(parked.region->begin));
    parked.region->shadow = std::move(parked.shadow);
  }
  block.parked.clear();
}

void park_shared(Block& block) {
  for (Region* region : grid->shared) {
    const auto* contents = reinterpret_cast<const char*>(region->begin);
    block.parked.push_back({region,
                            {contents, contents + region->bytes},
                            std::exchange(region->shadow, Shadow(region->begin, region->bytes))});
  }
}

bool use_shared(void** handle, const volatile void* address, size_t bytes,
                const char* name) noexcept {
  if (*handle == nullptr) {
    *handle = &add_region(reinterpret_cast<uintptr_t>(address), bytes, Space::shared,
                          Origin::variable, name);
  }
  if (running != nullptr) include_in_launch(*static_cast<Region*>(*handle));
  return true;
}

}  // namespace cusim
