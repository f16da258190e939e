/// @file
/// The CUDA runtime as the simulator provides it. cusimcc includes it in every file, as nvcc does.
#pragma once

#include "cusim/qualifiers.h"
#include "cusim/runtime_api.h"
#include "cusim/runtime_overloads.h"

#ifdef __CUDACC__
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cusim/atomics.h"
#include "cusim/integer_math.h"
#include "cusim/real_math.h"
#include "cusim/synchronization.h"
#include "cusim/translation.h"
#endif
