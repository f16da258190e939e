// A graph keeps the arguments that it was recorded with. If only those have changed, the new ones
// can be copied into it, which is cheaper than instantiating it again as 09_graphs would.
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

// BEGIN refresh
// False if the two differ in more than an update can change.
bool try_updating(cudaGraphExec_t graph, cudaGraph_t description) {
  cudaGraphExecUpdateResultInfo outcome{};
  const cudaError_t error = cudaGraphExecUpdate(graph, description, &outcome);
  if (error == cudaErrorGraphExecUpdateFailure) {
    cudaGetLastError();  // It was expected, so clear it.
    return false;
  }
  CUDA_CHECK(error);
  return true;
}

void refresh_graph(cudaGraphExec_t& graph, const Work& work) {
  cudaGraph_t description = capture(work);
  if (graph == nullptr || !try_updating(graph, description)) {
    if (graph != nullptr) CUDA_CHECK(cudaGraphExecDestroy(graph));
    CUDA_CHECK(cudaGraphInstantiate(&graph, description));
  }
  CUDA_CHECK(cudaGraphDestroy(description));
}
// END refresh
