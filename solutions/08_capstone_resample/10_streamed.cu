// Chapter 03's pipeline, with slabs of slices as its chunks. Each stream owns a third of the
// budget, and its own order keeps a slab from overwriting the one before.
#include <algorithm>

#include "08_capstone_resample.hpp"

// BEGIN all
constexpr int kSlots = 3;  // One each for the upload, the kernel and the download.

struct Slot {
  cudaStream_t stream;
  float* memory;
};

/// Output slices `front` to `front + slices` of one volume make the round trip.
static void enqueue_slab(Slot slot, const Batch<float>& host, Scaling map, int volume, int front,
                         int slices, const Resampler& resample) {
  const int first = taps_at(map.z.at(front), host.from.z).low;
  const int last = taps_at(map.z.at(front + slices - 1), host.from.z).high;
  const Extent from{host.from.x, host.from.y, last - first + 1};
  const Extent to{host.to.x, host.to.y, slices};
  // The slab counts its slices from its own first. In fixed point that shift loses nothing.
  map.z.origin = map.z.at(front) - first * kVoxel;

  const float* source = host.in + volume * host.from.voxels() + host.from.index(0, 0, first);
  float* target = host.out + volume * host.to.voxels() + host.to.index(0, 0, front);
  float* out = slot.memory + from.voxels();
  CUDA_CHECK(cudaMemcpyAsync(slot.memory, source, from.voxels() * sizeof(float),
                             cudaMemcpyHostToDevice, slot.stream));
  resample({1, slot.memory, from, out, to}, map, slot.stream);
  CUDA_CHECK(cudaMemcpyAsync(target, out, to.voxels() * sizeof(float), cudaMemcpyDeviceToHost,
                             slot.stream));
}

void resample_streamed(Batch<float> host, Scaling map, size_t budget, const Resampler& resample) {
  int slices = 1;  // Thicker slabs upload fewer slices twice.
  while (slices < host.to.z && kSlots * slab_bytes(host, map, slices + 1) <= budget) ++slices;

  Slot slots[kSlots];
  for (Slot& slot : slots) {
    CUDA_CHECK(cudaStreamCreate(&slot.stream));
    CUDA_CHECK(cudaMalloc(&slot.memory, slab_bytes(host, map, slices)));
  }
  int slab = 0;
  for (int volume = 0; volume < host.count; ++volume) {
    for (int front = 0; front < host.to.z; front += slices) {
      const int thickness = std::min(slices, host.to.z - front);
      enqueue_slab(slots[slab++ % kSlots], host, map, volume, front, thickness, resample);
    }
  }
  for (const Slot& slot : slots) {
    CUDA_CHECK(cudaStreamSynchronize(slot.stream));
    CUDA_CHECK(cudaStreamDestroy(slot.stream));
    CUDA_CHECK(cudaFree(slot.memory));
  }
}
// END all
