/// @file
/// The CPU's loops over floats. Their innermost ones run along rows, so that they vectorize.
#pragma once

#include "engine/steps.hpp"

namespace volresample {

void scale_on_cpu(const Batch<float>& batch, const Scaling& map, int threads);
void convolve_on_cpu(const Batch<float>& batch, const Pass& pass, int threads);

}  // namespace volresample
