#include "roofline_kernels.cuh"
#include "tests/kernels.hpp"

void launch_axpy(float a, const float* x, float* y, int n, int threads) {
  axpy<<<n / threads + 1, threads>>>(a, x, y, n);
}

void launch_polynomial(const float* c, int degree, const float* x, float* y, int n) {
  polynomial<<<n / 256 + 1, 256>>>(c, degree, x, y, n);
}

void launch_matvec(const float* matrix, const float* x, float* y, int rows, int cols) {
  matvec<<<rows / 256 + 1, 256>>>(matrix, x, y, rows, cols);
}

Multiprocessor this_multiprocessor() {
  cudaDeviceProp device{};
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  return {device.maxThreadsPerMultiProcessor,
          device.maxBlocksPerMultiProcessor,
          device.regsPerMultiprocessor,
          static_cast<int>(device.sharedMemPerMultiprocessor),
          static_cast<int>(device.reservedSharedMemPerBlock),
          device.major < 8 ? 256 : 128};
}

int axpy_registers() {
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, axpy));
  return attributes.numRegs;
}

int axpy_resident_blocks(int threads, int shared_bytes) {
  int blocks = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, axpy, threads, shared_bytes));
  return blocks;
}
