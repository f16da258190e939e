/// @file
/// The part of `check` that needs no GPU.
#pragma once

#include "volresample/volresample.hpp"

namespace volresample {

/// For callers that go on to `make_engine`, which finds out by itself whether the GPU is usable.
void check_all_but_gpu(const Options& options);

}  // namespace volresample
