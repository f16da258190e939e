// Everything here is ready but the graph, which so far is only a convolution.
// The lesson is in README.md, and the contract in 07_libraries.hpp.
#include "07_libraries.hpp"
#include "backend.hpp"

using Numbers = std::vector<int64_t>;

// Pointers are matched to tensors by these, when the graph runs.
enum Id : int64_t { kIn = 1, kWeights, kSkip, kBias, kOut, kFirstVirtual };

// Floats in NCHW order. An axis of length 1 is repeated as far as an operation needs.
Descriptor tensor(int64_t id, const Numbers& sizes) {
  return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, id)
      .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, id >= kFirstVirtual)
      .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_DATA_FLOAT)
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, sizes)
      .set(CUDNN_ATTR_TENSOR_STRIDES,
           Numbers{sizes[1] * sizes[2] * sizes[3], sizes[2] * sizes[3], sizes[3], 1})
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, int64_t{16})
      .finalize();
}

Descriptor convolution(const Layer& l, const Descriptor& result) {
  const Descriptor how =
      Descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
          .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_DATA_FLOAT)
          .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_CROSS_CORRELATION)
          .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, int64_t{2})
          .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, Numbers{l.padding.y, l.padding.x})
          .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, Numbers{l.padding.y, l.padding.x})
          .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, Numbers{l.stride.y, l.stride.x})
          .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, Numbers{l.dilation.y, l.dilation.x})
          .finalize();
  const Descriptor in = tensor(kIn, {l.batch, l.channels, l.image.y, l.image.x});
  const Descriptor weights = tensor(kWeights, {l.filters, l.channels, l.taps.y, l.taps.x});
  return Descriptor(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, how)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, in)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, weights)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y, result)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA, 1.0f)
      .set(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, 0.0f)
      .finalize();
}

// An *engine* is one implementation of a graph. The heuristics list them, the most promising first.
// This offers each that fits the workspace to `accept`, until that returns true.
void try_plans(cudnnHandle_t cudnn, const std::vector<Descriptor>& operations, size_t most_bytes,
               const std::function<bool(const Descriptor&)>& accept) {
  const Descriptor graph = Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
                               .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations)
                               .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, cudnn)
                               .finalize();
  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    Descriptor heuristics(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    heuristics.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
        .set(CUDNN_ATTR_ENGINEHEUR_MODE, mode);
    if (!heuristics.try_finalizing()) continue;
    for (const Descriptor& engine :
         heuristics.list(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR)) {
      Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
      plan.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, engine)
          .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, cudnn);
      if (!plan.try_finalizing()) continue;
      if (plan.number(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE) <= most_bytes && accept(plan))
        return;
    }
  }
}

Plan with_pointers(cudnnHandle_t cudnn, const Descriptor& plan, const Numbers& ids,
                   const std::vector<const void*>& data, Workspace workspace) {
  const Descriptor pointers = Descriptor(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR)
                                  .set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
                                  .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, data)
                                  .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, workspace.data)
                                  .finalize();
  const auto enqueue = [=](cudaStream_t stream) {
    wb::check_cudnn(cudnnSetStream(cudnn, stream));
    wb::check_cudnn(cudnnBackendExecute(cudnn, plan.get(), pointers.get()));
  };
  return {enqueue, static_cast<size_t>(plan.number(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE))};
}

std::vector<Descriptor> residual_block(const Layer& l) {
  // TODO: add the skip connection, then the bias, and then apply the ReLU.
  return {convolution(l, tensor(kOut, {l.batch, l.filters, l.output().y, l.output().x}))};
}

Plan plan_residual_block(cudnnHandle_t cudnn, Convolution c, const float* skip, const float* bias,
                         Workspace workspace) {
  Plan first;
  try_plans(cudnn, residual_block(c.layer), workspace.bytes, [&](const Descriptor& plan) {
    first = with_pointers(cudnn, plan, {kIn, kWeights, kSkip, kBias, kOut},
                          {c.in, c.weights, skip, bias, c.out}, workspace);
    return true;
  });
  if (!first.enqueue) throw wb::LibraryError("cuDNN", "no engine for this graph");
  return first;
}
