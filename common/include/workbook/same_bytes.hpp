/// @file
/// The ceiling for work that reads and writes each element once: a plain copy.
#pragma once

#include "workbook/contest.hpp"

/// A contestant that fills `out` from the start of `in` with cudaMemcpy. Both must outlive it.
inline wb::Contestant same_bytes_copied(const wb::Input<float>& in, const wb::Output<float>& out,
                                        wb::Role role = wb::Role::ceiling) {
  return {
      role, "cudaMemcpy",
      [&] { CUDA_CHECK(cudaMemcpy(out.data(), in.data(), out.bytes(), cudaMemcpyDeviceToDevice)); },
      [&] {
        const std::vector<float> copied(in.host().begin(), in.host().begin() + out.size());
        return wb::compare("out", out.download(), copied);
      }};
}
