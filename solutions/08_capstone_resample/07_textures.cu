// The texture units fetch the eight voxels, clamp and blend them, all for one instruction. They
// only read arrays in a layout of their own, and their weights have 8 bits after the point.
#include "with_libraries.hpp"

// BEGIN all
constexpr int kThreads = 256;

Texture make_texture(const float* in, Extent from, cudaStream_t stream) {
  Texture texture{};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const cudaExtent extent = make_cudaExtent(from.x, from.y, from.z);  // In elements, for an array.
  CUDA_CHECK(cudaMalloc3DArray(&texture.array, &format, extent));

  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(const_cast<float*>(in), from.x * sizeof(float), from.x, from.y);
  copy.dstArray = texture.array;
  copy.extent = extent;
  copy.kind = cudaMemcpyDeviceToDevice;
  CUDA_CHECK(cudaMemcpy3DAsync(&copy, stream));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = texture.array;
  cudaTextureDesc reading{};
  for (cudaTextureAddressMode& mode : reading.addressMode) mode = cudaAddressModeClamp;
  reading.filterMode = cudaFilterModeLinear;
  reading.readMode = cudaReadModeElementType;
  CUDA_CHECK(cudaCreateTextureObject(&texture.object, &resource, &reading, nullptr));
  return texture;
}

/// In a texture, voxel i has its center at i + 0.5.
__device__ float texture_coordinate(Position p) {
  return static_cast<float>(p + kVoxel / 2) / kVoxel;
}

__global__ void fetch_voxels(cudaTextureObject_t texture, float* out, Extent to, Scaling map) {
  const int per_slice = groups_of(kThreads, to.slice());
  const int pixel = blockIdx.x % per_slice * kThreads + threadIdx.x;
  if (pixel >= to.slice()) return;
  const int i = pixel % to.x;
  const int j = pixel / to.x;
  const int k = blockIdx.x / per_slice;
  const Point point = map.at(i, j, k);
  out[to.index(i, j, k)] = tex3D<float>(texture, texture_coordinate(point.x),
                                        texture_coordinate(point.y), texture_coordinate(point.z));
}

void resample_texture(cudaTextureObject_t texture, float* out, Extent to, Scaling map,
                      cudaStream_t stream) {
  const int blocks = groups_of(kThreads, to.slice()) * to.z;
  fetch_voxels<<<blocks, kThreads, 0, stream>>>(texture, out, to, map);
  CUDA_CHECK(cudaGetLastError());
}
// END all
