/// @file
/// The simulated device's limits.
#pragma once

#include "cusim/runtime_api.h"

namespace cusim {

const cudaDeviceProp& device_properties();

}  // namespace cusim
