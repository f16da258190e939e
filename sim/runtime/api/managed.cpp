// Hints about managed memory.
#include "runtime/api/streams.hpp"
#include "runtime/engine/regions.hpp"

using namespace cusim;

namespace {

Region& managed_region(const void* pointer, size_t bytes) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Region* region = find_region(address);
  require(region != nullptr && !region->freed && region->space == Space::managed &&
              region->holds(address, bytes),
          cudaErrorInvalidValue, "the range is not all within one managed allocation");
  return *region;
}

}  // namespace

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return api([&] {
    require(location.type != cudaMemLocationTypeInvalid, cudaErrorInvalidValue,
            "the location has no type");
    const bool to_device = location.type == cudaMemLocationTypeDevice;
    if (to_device) require_device(location.id);
    require(bytes > 0, cudaErrorInvalidValue, "there is nothing to prefetch");
    managed_region(pointer, bytes);
    const auto move_pages = [=] {
      managed_region(pointer, bytes)
          .shadow.for_each_page(
              reinterpret_cast<uintptr_t>(pointer), bytes,
              [=](ShadowPage& page, auto... /*range*/) { page.on_device = to_device; });
    };
    submit(stream_of(stream),
           {{"prefetch", current_call().name, current_call().pc, bytes}, move_pages});
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
  return api([&] { managed_region(pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
  return api([&] {
    stream_of(stream);
    managed_region(pointer, bytes);
  });
}
