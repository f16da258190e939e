// What the conformance programs share. Each prints results that a GPU and the simulator must agree
// on exactly. The .txt file beside it holds a real GPU's output.
#pragma once

#include <cstdio>

#define SHOW(call) std::printf("%s -> %s\n", #call, cudaGetErrorName(call))

// Zeroed managed memory, which is freed when the process ends.
template <typename T>
T* fresh(size_t count) {
  T* data = nullptr;
  cudaMallocManaged(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return data;
}

// Waits for the device, and prints a hash of the bytes.
template <typename T>
void show(const char* name, const T* data, size_t count) {
  const cudaError_t launch = cudaGetLastError();
  const cudaError_t error = launch != cudaSuccess ? launch : cudaDeviceSynchronize();
  unsigned hash = 0;
  const auto* bytes = reinterpret_cast<const unsigned char*>(data);
  for (size_t i = 0; i < count * sizeof(T); ++i) hash = (hash ^ bytes[i]) * 16777619u + 1;
  std::printf("%s: %s %08x\n", name, cudaGetErrorName(error), hash);
}
