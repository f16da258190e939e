#include "exact.hpp"
#include "kernels.hpp"

constexpr int kExactThreads = 128;

template <typename T>
__global__ void evaluate_definition(Batch<float> batch, Affine map, Bounds inside, float fill,
                                    T* out) {
  const size_t n = static_cast<size_t>(blockIdx.x) * kExactThreads + threadIdx.x;
  if (n >= batch.count * batch.to.voxels()) return;
  out[n] = inside.contains(point_of(batch.to, map, n)) ? exact_value(batch, map, n) : fill;
}

static unsigned blocks_for(const Batch<float>& batch) {
  return batch.count * batch.to.voxels() / kExactThreads + 1;
}

void resample_exactly(Batch<float> batch, Scaling map, cudaStream_t stream) {
  evaluate_definition<<<blocks_for(batch), kExactThreads, 0, stream>>>(batch, as_affine(map),
                                                                       kEverywhere, 0, batch.out);
  CUDA_CHECK(cudaGetLastError());
}

void write_exact_values(Batch<float> batch, Affine map, Bounds inside, float fill, double* exact) {
  evaluate_definition<<<blocks_for(batch), kExactThreads>>>(batch, map, inside, fill, exact);
  CUDA_CHECK(cudaGetLastError());
}
