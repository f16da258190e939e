/// @file
/// Finds out what a call launches, also through a library, by capturing it as a graph.
#pragma once

#include "stream_check.hpp"

/// Shows `visit` each kernel that `call` enqueues. An answer may wait for its stream, and then
/// cannot be captured: none is shown.
inline void visit_launches(const std::string& situation,
                           const std::function<void(cudaStream_t)>& call,
                           const std::function<void(cudaGraphNode_t)>& visit) {
  // It outlives the handles that remember it.
  static const wb::Stream kStream;
  wb::run(situation, [&] { call(kStream.get()); });  // A library sets itself up in its first call.

  CUDA_CHECK(cudaStreamBeginCapture(kStream.get(), cudaStreamCaptureModeRelaxed));
  bool complete = true;
  try {
    call(kStream.get());
  } catch (const std::exception&) {
    complete = false;
  }
  cudaGraph_t graph = nullptr;
  if (cudaStreamEndCapture(kStream.get(), &graph) == cudaSuccess && complete) {
    size_t count = 0;
    CUDA_CHECK(cudaGraphGetNodes(graph, nullptr, &count));
    std::vector<cudaGraphNode_t> nodes(count);
    if (count > 0) CUDA_CHECK(cudaGraphGetNodes(graph, nodes.data(), &count));
    for (cudaGraphNode_t node : nodes) {
      cudaGraphNodeType type{};
      CUDA_CHECK(cudaGraphNodeGetType(node, &type));
      if (type == cudaGraphNodeTypeKernel) visit(node);
    }
  }
  if (graph != nullptr) CUDA_CHECK(cudaGraphDestroy(graph));
  cudaGetLastError();  // A capture that failed leaves its error behind.
}
