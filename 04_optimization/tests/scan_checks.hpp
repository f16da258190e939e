/// @file
/// What the two scans' tests share.
#pragma once

#include "references.hpp"
#include "workbook/profile.hpp"

using ScanFunction = void (*)(const int* in, int* out, size_t n, void* scratch);

struct ScanCase {
  explicit ScanCase(size_t n)
      : in(wb::random_ints(n, -1000, 1000)), out(n), scratch(scan_scratch_bytes(n)) {}

  std::string situation() const { return wb::text("n = ", in.size()); }
  void call(ScanFunction scan) const { scan(in.data(), out.data(), in.size(), scratch.data()); }
  void check(ScanFunction scan) const {
    wb::run(situation(), [&] { call(scan); });
    wb::expect(wb::compare("out", out.download(), expected_scan(in.host())));
    wb::expect_unchanged("in", in);
  }

  wb::Input<int> in;
  wb::Output<int> out;
  wb::Output<char> scratch;
};

inline void check_short_scans(ScanFunction scan) {
  for (const size_t n : {256, 1003, 1, 0, 6, 16384, 20001}) ScanCase(n).check(scan);
}

/// Late blocks get ahead of early ones here, as they may on a GPU.
inline void check_long_scan(ScanFunction scan) {
#ifdef WORKBOOK_ON_SIMULATOR
  const wb::ContrarySchedule other_order;
#endif
  ScanCase(300002).check(scan);
}

#ifdef WORKBOOK_ON_SIMULATOR
constexpr size_t kProfiledLength = 1 << 17;

/// Returns the profile for more checks.
inline wb::Profile require_scan_passes(ScanFunction scan, double limit, const std::string& advice) {
  const ScanCase data(kProfiledLength);
  wb::Profile profile(data.situation(), [&] { data.call(scan); });
  profile.require_passes(data.in.bytes(), limit, advice);
  profile.require_parallel(1024);
  return profile;
}
#endif
