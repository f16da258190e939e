// A launch has no return value and does not wait. So unlike the calls of the last exercise, it
// takes two questions, at two moments, to learn how it went.
#include "01_fundamentals.hpp"

Outcome launch_and_wait(void (*kernel)(int*), int blocks, int threads, int* argument) {
  // BEGIN launch
  // The runtime keeps the latest error until somebody fetches it. Drop one that is not ours.
  cudaGetLastError();

  kernel<<<blocks, threads>>>(argument);
  // Get, not Peek: fetching the error also clears it, so that nobody later is blamed for it.
  const cudaError_t launch = cudaGetLastError();
  if (launch != cudaSuccess) return {launch, cudaSuccess};

  // A fault happens after the launch has returned. Only a call that waits can report it.
  const cudaError_t execution = cudaDeviceSynchronize();
  return {launch, execution};
  // END launch
}
