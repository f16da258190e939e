/// @file
/// The check that an error which the student's code expected has been cleared.
#pragma once

#include "workbook/testing.hpp"

inline void expect_no_error_left() {
  const cudaError_t left = cudaGetLastError();
  if (left == cudaSuccess) return;
  wb::reject({"error-left", wb::text(cudaGetErrorName(left),
                                     " is left for the next caller of cudaGetLastError.")});
}
