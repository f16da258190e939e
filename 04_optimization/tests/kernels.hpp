/// @file
/// How tests and benchmarks reach the kernels of roofline_kernels.cuh.
#pragma once

#include "04_optimization.hpp"

void launch_axpy(float a, const float* x, float* y, int n, int threads = 256);
void launch_polynomial(const float* c, int degree, const float* x, float* y, int n);
void launch_matvec(const float* matrix, const float* x, float* y, int rows, int cols);

/// What the runtime says about this device, and about axpy on it.
Multiprocessor this_multiprocessor();
int axpy_registers();
int axpy_resident_blocks(int threads, int shared_bytes);
