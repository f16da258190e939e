/// @file
/// Gathers the accesses of a warp's lanes, which run one after another, into the requests that
/// they would make together.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "cusim/report.hpp"
#include "runtime/engine/costs.hpp"
#include "runtime/engine/regions.hpp"

namespace cusim {

/// The totals of one launch. Their source lines are looked up only when a report is made.
class Tallies {
 public:
  using Key = std::tuple<uintptr_t, Use, Space, int>;  ///< pc, use, space, bytes per lane

  void add(const Site& site, Space space, uintptr_t base, const LaneAddresses& lanes);
  const std::map<Key, AccessCost>& by_site() const { return by_site_; }

 private:
  std::map<Key, AccessCost> by_site_;
};

class RequestLog {
 public:
  /// Requests are numbered from 1 for as long as the log lives.
  using Number = uint64_t;

  /// Joins the request with this `key`, which lanes share if they came the same way to the same
  /// instruction. `cursor` is the lane's guess, and is right whenever it follows the lane before.
  CUSIM_HOT void add(Number& cursor, uint64_t key, int lane, uintptr_t address, int bytes,
                     const Site& site) {
    if (cursor - oldest_ >= next_ - oldest_ || !accepts(at(cursor), key, lane)) [[unlikely]] {
      cursor = find_or_open(key, lane, bytes, site);
    }
    LaneAddresses& lanes = at(cursor++).lanes;
    lanes.active |= lane_bit(lane);
    lanes.of[lane] = address;
  }

  Number next() const { return next_; }

  /// Counts the oldest requests, as far as none of the `running` lanes can still join them.
  void retire(LaneMask running, Tallies& tallies);

 private:
  struct Request {
    uint64_t key;
    Number same_bucket;  // The previous request whose key has the same hash, or 0.
    const Site* site;
    uintptr_t base;
    Space space;
    LaneAddresses lanes;
  };

  static bool accepts(const Request& request, uint64_t key, int lane) {
    return request.key == key && (request.lanes.active & lane_bit(lane)) == 0;
  }
  Request& at(Number number) { return ring_[number & (capacity_ - 1)]; }
  Number& bucket(uint64_t key) { return buckets_[(key ^ key >> 32) & (capacity_ - 1)]; }
  Number find_or_open(uint64_t key, int lane, int bytes, const Site& site);
  void grow();

  size_t capacity_ = 0;  // A power of two.
  std::vector<Request> ring_;
  std::vector<Number> buckets_;
  Number oldest_ = 1;
  Number next_ = 1;
};

}  // namespace cusim
