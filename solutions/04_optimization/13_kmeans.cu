// The chapter's tools together: centers that every point needs lie in shared memory, labeling and
// summing are fused so that the points are read once, and blocks keep private sums.
#include <cfloat>

#include "04_optimization.hpp"

// BEGIN all
constexpr int kThreads = 256;
constexpr int kPointsPerBlock = 8 * kThreads;
constexpr int kFields = 5;  // Of a cluster's sums: x, y, z, w, and the count, exact up to 2^24.

__device__ int nearest_center(float4 point, const float4* centers, int clusters) {
  int nearest = 0;
  float least = FLT_MAX;
  for (int k = 0; k < clusters; ++k) {
    const float4 center = centers[k];  // All lanes read the same one, which costs a single pass.
    const float x = point.x - center.x;
    const float y = point.y - center.y;
    const float z = point.z - center.z;
    const float w = point.w - center.w;
    const float distance = x * x + y * y + z * z + w * w;
    if (distance < least) nearest = k;
    least = fminf(least, distance);
  }
  return nearest;
}

__global__ void label_and_sum(const float4* points, int* labels, int n, const float4* centers,
                              int clusters, float* sums) {
  __shared__ float4 own_centers[kMostClusters];
  __shared__ float own_sums[kMostClusters * kFields];
  for (int k = threadIdx.x; k < clusters; k += kThreads) own_centers[k] = centers[k];
  for (int i = threadIdx.x; i < clusters * kFields; i += kThreads) own_sums[i] = 0;
  __syncthreads();  // Each thread uses all of both arrays.

  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    const float4 point = points[i];
    const int label = nearest_center(point, own_centers, clusters);
    labels[i] = label;
    const float fields[kFields] = {point.x, point.y, point.z, point.w, 1};
    for (int f = 0; f < kFields; ++f) atomicAdd(&own_sums[label * kFields + f], fields[f]);
  }
  __syncthreads();  // The block's sums are complete.

  for (int i = threadIdx.x; i < clusters * kFields; i += kThreads) atomicAdd(&sums[i], own_sums[i]);
}

// A kernel of its own, since no center may move while any block still labels.
__global__ void move_centers(float4* centers, const float* sums) {
  const float* sum = sums + threadIdx.x * kFields;
  const float count = sum[4];
  if (count == 0) return;
  centers[threadIdx.x] =
      make_float4(sum[0] / count, sum[1] / count, sum[2] / count, sum[3] / count);
}

void kmeans_step(const float4* points, int* labels, int n, float4* centers, int clusters,
                 float* scratch) {
  CUDA_CHECK(cudaMemsetAsync(scratch, 0, clusters * kFields * sizeof(float)));
  label_and_sum<<<n / kPointsPerBlock + 1, kThreads>>>(points, labels, n, centers, clusters,
                                                       scratch);
  move_centers<<<1, clusters>>>(centers, scratch);
  CUDA_CHECK(cudaGetLastError());
}
// END all
