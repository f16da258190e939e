// Describing and searching are slow, and happen once. What is left for each run is one call.
#include "07_libraries.hpp"
#include "workbook/cudnn.hpp"

// BEGIN all
auto describe_filters(const Layer& l, int groups) {
  auto filters = wb::make_owned(cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor);
  wb::check_cudnn(cudnnSetFilter4dDescriptor(filters.get(), CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW,
                                             l.filters, l.channels / groups, l.taps.y, l.taps.x));
  return filters;
}

auto describe_operation(const Layer& l, ConvolutionOptions options) {
  auto operation =
      wb::make_owned(cudnnCreateConvolutionDescriptor, cudnnDestroyConvolutionDescriptor);
  const cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;  // The other mirrors the filter.
  wb::check_cudnn(cudnnSetConvolution2dDescriptor(operation.get(), l.padding.y, l.padding.x,
                                                  l.stride.y, l.stride.x, l.dilation.y,
                                                  l.dilation.x, mode, CUDNN_DATA_FLOAT));
  wb::check_cudnn(cudnnSetConvolutionGroupCount(operation.get(), options.groups));
  // The default allows TF32, so true FP32 is what one has to ask for.
  const cudnnMathType_t math = options.allow_tf32 ? CUDNN_DEFAULT_MATH : CUDNN_FMA_MATH;
  wb::check_cudnn(cudnnSetConvolutionMathType(operation.get(), math));
  return operation;
}

Plan plan_convolution(cudnnHandle_t cudnn, Convolution c, ConvolutionOptions options,
                      Workspace workspace) {
  const Layer& l = c.layer;
  const auto in = wb::describe_tensor(l.batch, l.channels, l.image.y, l.image.x);
  const auto out = wb::describe_tensor(l.batch, l.filters, l.output().y, l.output().x);
  const auto filters = describe_filters(l, options.groups);
  const auto operation = describe_operation(l, options);

  // This runs every algorithm that fits the workspace, and lists the fastest first.
  cudnnConvolutionFwdAlgoPerf_t best{};
  int found = 0;
  wb::check_cudnn(cudnnSetStream(cudnn, nullptr));  // Its last stream may be gone by now.
  wb::check_cudnn(cudnnFindConvolutionForwardAlgorithmEx(
      cudnn, in.get(), c.in, filters.get(), c.weights, operation.get(), out.get(), c.out, 1, &found,
      &best, workspace.data, workspace.bytes));
  wb::check_cudnn(found == 1 ? best.status : CUDNN_STATUS_NOT_SUPPORTED);
  // The same algorithm may exist with tensor cores and without.
  if (options.allow_tf32)
    wb::check_cudnn(cudnnSetConvolutionMathType(operation.get(), best.mathType));

  const Workspace used{workspace.data, best.memory};
  const auto enqueue = [=](cudaStream_t stream) {
    const float one = 1;
    const float zero = 0;
    wb::check_cudnn(cudnnSetStream(cudnn, stream));
    wb::check_cudnn(cudnnConvolutionForward(cudnn, &one, in.get(), c.in, filters.get(), c.weights,
                                            operation.get(), best.algo, used.data, used.bytes,
                                            &zero, out.get(), c.out));
  };
  return {enqueue, used.bytes};
}
// END all
