// A tiny kernel is over sooner than the host can launch the next. A graph is prepared once, and
// then all its kernels cost the host one call. The kernels themselves are the same.
#include "03_streams.hpp"

// BEGIN all
cudaGraphExec_t record_graph(const Work& work) {
  // The default stream cannot be captured. Any other will do: the graph does not remember which.
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaGraph_t description = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work(stream);
  CUDA_CHECK(cudaStreamEndCapture(stream, &description));
  CUDA_CHECK(cudaStreamDestroy(stream));

  cudaGraphExec_t graph = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&graph, description));
  CUDA_CHECK(cudaGraphDestroy(description));  // The executable graph has its own copy.
  return graph;
}

void replay_graph(cudaGraphExec_t graph, int times, cudaStream_t stream) {
  for (int time = 0; time < times; ++time) CUDA_CHECK(cudaGraphLaunch(graph, stream));
}
// END all
