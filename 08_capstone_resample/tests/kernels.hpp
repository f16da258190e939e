/// @file
/// The definition in exact.hpp, run on the device.
#pragma once

#include "08_capstone_resample.hpp"

/// A Resampler that is right and slow.
void resample_exactly(Batch<float> batch, Scaling map, cudaStream_t stream);

/// `exact` gets the batch's result in float64, and `fill` for points that are not `inside`.
void write_exact_values(Batch<float> batch, Affine map, Bounds inside, float fill, double* exact);
