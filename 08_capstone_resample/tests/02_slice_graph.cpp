#include "volumes.hpp"

namespace {

/// The input arrives only after the recording, so nothing but the graph can have made the result.
void record_and_replay(const Volumes& volumes) {
  const wb::Stream stream;
  CUDA_CHECK(cudaMemset(volumes.in.data(), 0, volumes.in.bytes()));
  CUDA_CHECK(cudaDeviceSynchronize());
  cudaGraphExec_t graph = record_slices(volumes.batch(), volumes.map);
  if (graph == nullptr) wb::reject({"wrong-result", "record_slices returns null."});
  volumes.in.restore();
  CUDA_CHECK(cudaDeviceSynchronize());
  CUDA_CHECK(cudaGraphLaunch(graph, stream.get()));
  CUDA_CHECK(cudaStreamSynchronize(stream.get()));
  CUDA_CHECK(cudaGraphExecDestroy(graph));
}

TEST_F(Correctness, AnyShapes) {
  for (const Shape& shape : kShapes) {
    if (shape.count == 0) continue;
    const Volumes volumes{shape};
    wb::run(describe(shape), [&] { record_and_replay(volumes); });
    volumes.expect_resampled();
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, OneGraphOfAllSlices) {
  const Volumes volumes{kShapes[0]};
  const wb::Ordering order(describe(volumes.shape), [&] { record_and_replay(volumes); });
  require_launch_for_each_slice(order, volumes.shape);
  order.require_calls("cudaGraphInstantiate", 1, "One graph holds all slices.");
}
#endif

}  // namespace
