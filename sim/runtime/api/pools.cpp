#include "runtime/api/pools.hpp"

#include <cstring>
#include <utility>

#include "runtime/api/allocations.hpp"
#include "runtime/api/capture.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/engine/races.hpp"

namespace cusim {

/// What a pool has handed out and what it keeps. Addresses are never really reused.
class Account {
 public:
  explicit Account(size_t limit = 0) : limit_(limit) {}

  bool has_room(size_t bytes) {
    return limit_ == 0 || (*this)[cudaMemPoolAttrUsedMemCurrent] + bytes <= limit_;
  }

  uint64_t& operator[](cudaMemPoolAttr attribute) {
    // A pool gives back what exceeds its threshold whenever the host waits.
    if (std::exchange(waits_seen_, host_waits) != host_waits) {
      trim(values_[cudaMemPoolAttrReleaseThreshold]);
    }
    return values_[attribute];
  }

  void take(size_t bytes) {
    const uint64_t used = (*this)[cudaMemPoolAttrUsedMemCurrent] += bytes;
    for (const auto high : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemCurrent,
                            cudaMemPoolAttrReservedMemHigh}) {
      values_[high] = std::max(values_[high], used);
    }
  }

  void trim(uint64_t keep) {
    uint64_t& reserved = values_[cudaMemPoolAttrReservedMemCurrent];
    reserved = std::max(values_[cudaMemPoolAttrUsedMemCurrent], std::min(reserved, keep));
  }

 private:
  size_t limit_;
  uint64_t waits_seen_ = 0;
  std::array<uint64_t, cudaMemPoolAttrUsedMemHigh + 1> values_{0, 1, 1, 1};
};

}  // namespace cusim

struct CUmemPoolHandle_st {
  // Shared, because allocations may outlive their pool.
  std::shared_ptr<cusim::Account> account = std::make_shared<cusim::Account>();
};

namespace cusim {
namespace {

Handles<CUmemPoolHandle_st> pools("memory pool");
CUmemPoolHandle_st default_pool;
cudaMemPool_t current_pool = &default_pool;
std::map<uintptr_t, std::shared_ptr<Account>> account_of_allocation;

CUmemPoolHandle_st& pool_of(cudaMemPool_t handle) {
  return handle == &default_pool ? default_pool : pools[handle];
}

size_t attribute_bytes(cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
              attribute <= cudaMemPoolAttrUsedMemHigh,
          cudaErrorInvalidValue, "there is no such attribute");
  return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
}

Stream& uncaptured(cudaStream_t handle) {
  Stream& stream = stream_of(handle);
  if (is_capturing(stream.captured)) refuse_unsupported("allocating or freeing inside a graph");
  return stream;
}

/// Makes the stream access all of `region`, so that a use which it does not order is a race.
void touch_in_stream(Stream& stream, const char* kind, Region& region, Use use) {
  const auto& [name, pc] = current_call();
  const Site& site = site_at(pc, use);
  submit(stream, {{kind, name, pc, region.bytes},
                  [&] { access_range_in_stream(region, region.begin, region.bytes, site); }});
}

void allocate_in_stream(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t handle) {
  Stream& stream = uncaptured(handle);
  const std::shared_ptr<Account>& account = pool_of(pool).account;
  require(account->has_room(bytes), cudaErrorMemoryAllocation, "the pool is at its maximum size");
  out(pointer) = allocate(bytes, Space::global);
  if (bytes == 0) return;
  Region& region = *find_region(reinterpret_cast<uintptr_t>(*pointer));
  account->take(bytes);
  account_of_allocation[region.begin] = account;
  touch_in_stream(stream, "allocate", region, Use::read);  // A write would count as initializing.
}

}  // namespace

void return_to_pool(const Region& region) {
  const auto entry = account_of_allocation.extract(region.begin);
  if (entry) (*entry.mapped())[cudaMemPoolAttrUsedMemCurrent] -= region.bytes;
}

}  // namespace cusim

using namespace cusim;

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return api([&] { allocate_in_stream(pointer, bytes, current_pool, stream); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api([&] { allocate_in_stream(pointer, bytes, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return api([&] {
    if (pointer == nullptr) return;
    Region& region = allocation_to_free(pointer, false);
    touch_in_stream(uncaptured(stream), "free", region, Use::write);
    return_to_pool(region);
    free_region(region, current_call().pc);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    out(pool) = &default_pool;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return api([&] {
    require_device(device);
    out(pool) = current_pool;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api([&] {
    require_device(device);
    current_pool = &pool_of(pool);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return api([&] {
    if (out(properties).location.type == cudaMemLocationTypeHost)
      refuse_unsupported("pools of host memory");
    require(properties->allocType == cudaMemAllocationTypePinned &&
                properties->location.type == cudaMemLocationTypeDevice,
            cudaErrorInvalidValue, "set allocType and location");
    out(pool) = pools.create({std::make_shared<Account>(properties->maxSize)});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&] {
    pools.destroy(pool);
    if (current_pool == pool) current_pool = &default_pool;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    require(attribute != cudaMemPoolAttrUsedMemCurrent &&
                attribute != cudaMemPoolAttrReservedMemCurrent,
            cudaErrorInvalidValue, "that attribute can only be read");
    const size_t bytes = attribute_bytes(attribute);
    std::memcpy(&(*pool_of(pool).account)[attribute], value, bytes);
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return api([&] {
    const size_t bytes = attribute_bytes(attribute);
    std::memcpy(value, &(*pool_of(pool).account)[attribute], bytes);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return api([&] { pool_of(pool).account->trim(bytes); });
}
