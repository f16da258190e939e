#include "runtime/engine/requests.hpp"

#include <utility>

namespace cusim {
namespace {

// Beyond this many open requests, the oldest are counted without waiting for further lanes.
constexpr size_t kMostOpenRequests = 32768;

}  // namespace

void Tallies::add(const Site& site, Space space, uintptr_t base, const LaneAddresses& lanes) {
  const Cost cost = space == Space::shared     ? shared_cost(lanes, !writes(site.use))
                    : space == Space::constant ? constant_cost(lanes)
                                               : global_cost(lanes);
  AccessCost& total = by_site_[{site.pc, site.use, space, lanes.bytes}];
  total.active_lanes += __builtin_popcount(lanes.active);
  total.distinct_bytes += cost.distinct_bytes;
  total.cost += cost.actual;
  total.ideal_cost += cost.ideal;
  if (++total.requests > 1 &&
      cost.actual - cost.ideal <= total.worst_cost - total.worst_ideal_cost) {
    return;
  }
  total.worst_cost = cost.actual;
  total.worst_ideal_cost = cost.ideal;
  total.worst_offsets.fill(-1);
  for_each_lane(lanes.active, [&](int lane) {
    total.worst_offsets[lane] = static_cast<int64_t>(lanes.of[lane] - base);
  });
}

void RequestLog::retire(LaneMask running, Tallies& tallies) {
  for (; oldest_ < next_; ++oldest_) {
    const Request& request = at(oldest_);
    if ((running & ~request.lanes.active) != 0 && next_ - oldest_ <= kMostOpenRequests) return;
    tallies.add(*request.site, request.space, request.base, request.lanes);
  }
}

RequestLog::Number RequestLog::find_or_open(uint64_t key, int lane, int bytes, const Site& site) {
  if (next_ - oldest_ == capacity_) grow();
  // A key repeats only in a loop that the rewriter did not see. Then the lanes' first visits go
  // together, their second visits, and so on.
  Number earliest = 0;
  for (Number number = bucket(key); number >= oldest_; number = at(number).same_bucket) {
    if (at(number).key != key) continue;
    if (!accepts(at(number), key, lane)) break;
    earliest = number;
  }
  if (earliest != 0) return earliest;

  Request& request = at(next_);
  request.key = key;
  request.same_bucket = std::exchange(bucket(key), next_);
  request.site = &site;
  request.base = site.begin;
  request.space = site.region->space;
  request.lanes.active = 0;
  request.lanes.bytes = bytes;
  return next_++;
}

void RequestLog::grow() {
  const std::vector<Request> old = std::move(ring_);
  capacity_ = std::max<size_t>(2 * capacity_, 16);
  ring_.assign(capacity_, {});
  buckets_.assign(capacity_, 0);
  for (Number number = oldest_; number < next_; ++number) {
    Request& request = at(number) = old[number % old.size()];
    request.same_bucket = std::exchange(bucket(request.key), number);
  }
}

}  // namespace cusim
