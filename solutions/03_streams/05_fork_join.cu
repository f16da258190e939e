// Events order one stream behind a point in another, on the device. The host never waits.
#include "03_streams.hpp"

// BEGIN all
// Whatever `follower` gets from now on runs after what `leader` holds now.
void order_behind(cudaStream_t follower, cudaStream_t leader) {
  cudaEvent_t event = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  CUDA_CHECK(cudaEventRecord(event, leader));
  CUDA_CHECK(cudaStreamWaitEvent(follower, event));
  CUDA_CHECK(cudaEventDestroy(event));  // The wait that is already enqueued still holds.
}

void fork_join(const Work& left, const Work& right, cudaStream_t stream) {
  cudaStream_t side = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));

  order_behind(side, stream);  // Before `left` is enqueued, or `right` would wait for that too.
  left(stream);
  right(side);
  order_behind(stream, side);

  CUDA_CHECK(cudaStreamDestroy(side));  // Its work goes on.
}
// END all
