// The same launches, recorded once. Replaying them costs the host one call, but the GPU still runs
// many small kernels one after another, and none of them fills it.
#include "08_capstone_resample.hpp"

constexpr int kThreads = 256;

__device__ float trilinear(const float* volume, Extent size, Point point) {
  const Taps x = taps_at(point.x, size.x);
  const Taps y = taps_at(point.y, size.y);
  const Taps z = taps_at(point.z, size.z);
  const auto along_x = [&](int j, int k) {
    return blend(volume[size.index(x.low, j, k)], volume[size.index(x.high, j, k)], x.weight);
  };
  const auto along_y = [&](int k) {
    return blend(along_x(y.low, k), along_x(y.high, k), y.weight);
  };
  return blend(along_y(z.low), along_y(z.high), z.weight);
}

__global__ void resample_slice(Batch<float> batch, Scaling map, int volume, int k) {
  const int pixel = blockIdx.x * kThreads + threadIdx.x;
  if (pixel >= batch.to.slice()) return;
  const int i = pixel % batch.to.x;
  const int j = pixel / batch.to.x;
  batch.out[volume * batch.to.voxels() + batch.to.index(i, j, k)] =
      trilinear(batch.in + volume * batch.from.voxels(), batch.from, map.at(i, j, k));
}

static void launch_slices(Batch<float> batch, Scaling map, cudaStream_t stream) {
  const int blocks = groups_of(kThreads, batch.to.slice());
  for (int volume = 0; volume < batch.count; ++volume) {
    for (int k = 0; k < batch.to.z; ++k) {
      resample_slice<<<blocks, kThreads, 0, stream>>>(batch, map, volume, k);
    }
  }
  CUDA_CHECK(cudaGetLastError());
}

cudaGraphExec_t record_slices(Batch<float> batch, Scaling map) {
  cudaStream_t stream = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  cudaGraph_t description = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  launch_slices(batch, map, stream);
  CUDA_CHECK(cudaStreamEndCapture(stream, &description));
  CUDA_CHECK(cudaStreamDestroy(stream));

  // The graph keeps the pointers and sizes. A batch of another shape needs another graph.
  cudaGraphExec_t graph = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&graph, description));
  CUDA_CHECK(cudaGraphDestroy(description));
  return graph;
}
