/// @file
/// The chapter's solutions, each in a namespace. They are the library's kernels.
#pragma once

// What the solutions include comes first, so that it stays outside the namespaces.
#include <cuda_pipeline.h>

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

#include "space.hpp"
#include "workbook/cuda_check.hpp"

namespace volresample {
#include "08_capstone_resample.hpp"

// Without a name, so that several files may include this one.
namespace {
namespace labels {
#include "08_capstone_resample/04_labels.cu"
}
namespace affine {
#include "08_capstone_resample/05_affine.cu"
}
namespace tuned {
#include "08_capstone_resample/09_tuned.cu"
}
}  // namespace

}  // namespace volresample
