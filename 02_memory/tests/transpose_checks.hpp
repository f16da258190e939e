/// @file
/// What the three transposes' tests share.
#pragma once

#include "references.hpp"
#include "workbook/profile.hpp"

using Transpose = void (*)(const float* in, float* out, int rows, int cols);

inline void check_transposes(Transpose transpose, const std::vector<std::pair<int, int>>& shapes) {
  for (const auto& shape : shapes) {
    const int rows = shape.first;
    const int cols = shape.second;
    const wb::Input in(wb::random_floats(static_cast<size_t>(rows) * cols));
    const wb::Output<float> out(in.size());
    wb::run(wb::text("rows = ", rows, ", cols = ", cols),
            [&] { transpose(in.data(), out.data(), rows, cols); });
    wb::expect(wb::compare("out", out.download(), expected_transpose(in.host(), rows, cols), rows));
    wb::expect_unchanged("in", in);
  }
}

inline void check_whole_tiles(Transpose transpose) {
  check_transposes(transpose, {{64, 64}, {128, 192}});
}

inline void check_ragged_shapes(Transpose transpose) {
  check_transposes(transpose, {{70, 201}, {129, 63}, {1, 1}, {1, 300}, {300, 1}, {0, 9}, {9, 0}});
}

#ifdef WORKBOOK_ON_SIMULATOR
/// Requires both sides of the transpose to be coalesced, and returns the profile for more checks.
inline wb::Profile require_coalesced_transpose(Transpose transpose) {
  const wb::Input in(wb::random_floats(size_t{256} * 384));
  const wb::Output<float> out(in.size());
  wb::Profile profile("rows = 256, cols = 384",
                      [&] { transpose(in.data(), out.data(), 256, 384); });
  profile.require_coalesced("load");
  profile.require_coalesced("store");
  profile.require_parallel(1024);
  return profile;
}

inline void require_conflict_free_tile(const wb::Profile& profile) {
  if (profile.accesses("shared", "load").empty()) {
    wb::reject({"shared-memory",
                "This exercise is about a tile in shared memory, and the kernel reads none."});
  }
  profile.require_no_bank_conflicts();
}
#endif
