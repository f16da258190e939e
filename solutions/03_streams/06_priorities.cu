// Whenever a multiprocessor has room for a block, it takes one from the stream of greatest
// priority. So the urgent kernel passes the bulk's waiting blocks, though not those that are
// running.
#include "03_streams.hpp"

void run_urgently(const Work& bulk, const Work& urgent) {
  // BEGIN body
  int least = 0;
  int greatest = 0;  // It is the smaller number.
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cudaStream_t slow = nullptr;
  cudaStream_t fast = nullptr;
  CUDA_CHECK(cudaStreamCreateWithPriority(&slow, cudaStreamNonBlocking, least));
  CUDA_CHECK(cudaStreamCreateWithPriority(&fast, cudaStreamNonBlocking, greatest));

  bulk(slow);
  urgent(fast);
  CUDA_CHECK(cudaStreamSynchronize(fast));

  CUDA_CHECK(cudaStreamDestroy(fast));
  CUDA_CHECK(cudaStreamDestroy(slow));  // This returns at once, and the bulk goes on.
  // END body
}
