// This builds a new graph every time, even if only an argument has changed.
// The lesson is in README.md, and the contract in 03_streams.hpp.
#include "03_streams.hpp"

cudaGraph_t capture(const Work& work) {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaGraph_t description = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work(stream);
  CUDA_CHECK(cudaStreamEndCapture(stream, &description));
  CUDA_CHECK(cudaStreamDestroy(stream));
  return description;
}

void refresh_graph(cudaGraphExec_t& graph, const Work& work) {
  cudaGraph_t description = capture(work);
  // TODO: instantiate only if an update will not do.
  if (graph != nullptr) CUDA_CHECK(cudaGraphExecDestroy(graph));
  CUDA_CHECK(cudaGraphInstantiate(&graph, description));
  CUDA_CHECK(cudaGraphDestroy(description));
}
