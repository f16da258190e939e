// Asks the device instead of assuming. There is no kernel here: what is new is that every runtime
// call returns an error code, and that the caller has to look at it.
#include "01_fundamentals.hpp"

cudaError_t query_device(int device, DeviceFacts* facts) {
  // BEGIN query
  cudaDeviceProp properties;
  cudaError_t error = cudaGetDeviceProperties(&properties, device);
  if (error != cudaSuccess) return error;

  // CUDA 13 removed the clock rates from cudaDeviceProp. The attribute works in every version.
  int memory_kilohertz = 0;
  error = cudaDeviceGetAttribute(&memory_kilohertz, cudaDevAttrMemoryClockRate, device);
  if (error != cudaSuccess) return error;

  facts->compute_capability = 10 * properties.major + properties.minor;
  facts->multiprocessors = properties.multiProcessorCount;
  facts->max_threads_per_block = properties.maxThreadsPerBlock;
  facts->memory_bytes = properties.totalGlobalMem;
  // In double, because the product is far beyond an int. The bus width is in bits.
  const double transfers_per_second = 2.0 * 1000.0 * memory_kilohertz;
  facts->peak_bytes_per_second = transfers_per_second * properties.memoryBusWidth / 8;
  return cudaSuccess;
  // END query
}
