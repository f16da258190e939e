/// @file
/// The two roofs of the roofline, measured on the card that is present.
#pragma once

namespace wb {

struct MeasuredCeilings {
  double bytes_per_second;  ///< Of a large copy, counting both reads and writes.
  double flops_per_second;  ///< Of a kernel that does nothing but FP32 multiply-adds.
};

MeasuredCeilings measure_ceilings();

/// What the card's specification allows. No true measurement exceeds these.
double peak_bytes_per_second();
double peak_flops_per_second(bool tensor_cores);

}  // namespace wb
