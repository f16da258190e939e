#include "../../06_convolution/tests/convolution_checks.hpp"
#include "planning.hpp"
#include "precision.hpp"
#include "workbook/cudnn.hpp"

namespace {

void check_planned(cudnnHandle_t cudnn, const Tensors& tensors, size_t workspace_bytes) {
  const wb::DeviceBuffer<char> workspace(workspace_bytes);
  const ConvolutionOptions options{tensors.depthwise ? tensors.layer.channels : 1};
  const std::string situation = wb::text(describe(tensors.layer), ", ", options.groups,
                                         " group(s), a workspace of ", workspace_bytes, " bytes");
  const Plan plan = make_plan(situation, workspace_bytes, [&] {
    return plan_convolution(cudnn, tensors.convolution(), options,
                            {workspace.data(), workspace_bytes});
  });
  tensors.out.poison();
  const wb::Reference expected = tensors.expected(winograd_error(tensors.layer));
  check_in_stream(situation, {tensors.in, tensors.weights, tensors.out}, plan.enqueue,
                  [&] { return compare_in_fp32("out", tensors.out.download(), expected); });
  tensors.check(expected);
}

TEST_F(Correctness, WithAndWithoutAWorkspace) {
  const auto cudnn = wb::make_cudnn();
  const Layer deep{1, 256, {8, 8}, 32, {3, 3}, {1, 1}, {1, 1}};
  for (const Layer& layer : {deep, kAnyLayers[3], kAnyLayers[4]})
    check_planned(cudnn.get(), {layer}, 64 << 20);
  check_planned(cudnn.get(), {deep}, 0);
  check_planned(cudnn.get(), {{2, 6, {10, 7}, 6, {3, 3}, {1, 1}, {1, 1}}, true}, 64 << 20);
}

// The fastest algorithms for a layer of this size need the workspace. A sample of it is compared.
TEST_F(Correctness, ALargeLayer) {
  const auto cudnn = wb::make_cudnn();
  const Tensors tensors{{32, 256, {14, 14}, 256, {3, 3}, {1, 1}, {1, 1}}};
  const wb::DeviceBuffer<char> workspace(256 << 20);
  const Plan plan = make_plan(describe(tensors.layer), workspace.bytes(), [&] {
    return plan_convolution(cudnn.get(), tensors.convolution(), {},
                            {workspace.data(), workspace.bytes()});
  });
  tensors.out.poison();
  wb::run(describe(tensors.layer), [&] { plan.enqueue(nullptr); });
  const std::vector<float> out = tensors.out.download();
  std::vector<float> sample;
  wb::Reference expected;
  for (const int i : wb::random_ints(500, 0, out.size() - 1)) {
    sample.push_back(out[i]);
    expected.push_back({exact_output(tensors.layer, false, tensors.in.host().data(),
                                     tensors.weights.host().data(), i)
                            .value,
                        winograd_error(tensors.layer)});
  }
  wb::expect(compare_in_fp32("a sample of out", sample, expected));
}

}  // namespace
