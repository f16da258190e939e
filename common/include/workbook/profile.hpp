/// @file
/// workbook/testing.hpp, and in the simulator's build also the checks on its counters.
#pragma once

#include "workbook/testing.hpp"

#ifdef WORKBOOK_ON_SIMULATOR
#include "cusim/report.hpp"

namespace wb {

/// What the simulator saw during one call of the student's code.
class Profile {
 public:
  /// Makes the call as wb::run does.
  Profile(const std::string& situation, const std::function<void()>& call);

  const cusim::Report& report() const { return report_; }

  /// All lines' accesses of one kind, such as ("global", "load").
  std::vector<cusim::AccessCost> accesses(std::string_view space, std::string_view operation) const;

  /// The work is spread over several blocks, and at least `threads` threads.
  void require_parallel(uint64_t threads) const;
  /// At least three quarters of the bytes in the sectors that global accesses move are wanted.
  void require_coalesced(std::string_view operation) const;
  /// On average, a global request moves at least `bytes`.
  void require_bytes_per_request(std::string_view operation, int bytes) const;
  /// Lanes load at most `limit` floats from global memory per output.
  void require_loads_per_output(size_t outputs, double limit, const std::string& advice) const;
  /// No shared request takes more passes than its width needs.
  void require_no_bank_conflicts() const;

 private:
  cusim::Report report_;
};

[[noreturn]] void reject_at(const cusim::SourceLine& where, std::string reason,
                            std::string message);

}  // namespace wb

/// Does the answer use the hardware well? These run after all tests of correctness.
class Efficiency : public Correctness {};
#endif
