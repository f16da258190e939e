// One fault for each case that the argument selects. A comment `// case: kind` marks the line that
// the finding must name.
// clang-format off
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cassert>
#include <string>

__device__ int variable[10];

__global__ void write(int* data) {
  data[threadIdx.x] = threadIdx.x;  // host_pointer: host-pointer, use_after_free: use-after-free, used_before_allocation: race
}
__global__ void read(const int* data, int* out) { out[threadIdx.x] = data[threadIdx.x]; }  // short_copy: uninitialized
__global__ void before_start(int* data) { data[int(threadIdx.x) - 1] = 0; }  // before_start: out-of-bounds
__global__ void past_variable() { variable[threadIdx.x] = 0; }  // past_variable: out-of-bounds
__global__ void between_blocks(int* data) { data[threadIdx.x] = blockIdx.x; }  // between_blocks: race
__global__ void asserts() { assert(threadIdx.x < 5); }  // asserts: assertion
__global__ void waits_forever(int* flag) {
  while (atomicAdd(flag, 0) == 0) continue;  // waits_forever: deadlock
}

__global__ void into_next_array(int* out) {
  __shared__ int first[32], second[32];
  second[threadIdx.x] = 0;
  first[threadIdx.x + 1] = 0;  // into_next_array: out-of-bounds
}

__global__ void dynamic_too_small() {
  extern __shared__ int words[];
  words[threadIdx.x] = 0;  // dynamic_too_small: out-of-bounds
}

__global__ void stale_shared(int* out) {
  __shared__ int value;
  if (blockIdx.x == 0) value = 1;
  __syncthreads();
  out[blockIdx.x] = value;  // stale_shared: uninitialized
}

__global__ void lockstep() {
  __shared__ volatile int s[64];
  s[threadIdx.x] = s[threadIdx.x + 32] = 1;
  __syncthreads();
  s[threadIdx.x] = s[threadIdx.x + 1];  // lockstep: race
}

__global__ void shuffle_is_no_barrier(int* out) {
  __shared__ int s[32];
  s[threadIdx.x] = 1;
  const int other = __shfl_xor_sync(~0u, threadIdx.x, 1);
  out[threadIdx.x] = s[other];  // shuffle_is_no_barrier: race
}

__global__ void hand_over(int* data, bool block_fence) {
  if (blockIdx.x == 0) {
    data[1] = 7;
    if (block_fence) __threadfence_block();
    atomicExch(data, 1);
  } else if (atomicAdd(data, 0) == 1) {
    data[2] = data[1];  // no_fence: race, narrow_fence: race
  }
}

__global__ void reset_beside_atomics(int* total) {
  if (blockIdx.x == 0) *total = 0;
  atomicAdd(total, 1);  // reset_beside_atomics: race
}

__global__ void skips_barrier(int* out) {
  if (threadIdx.x < 16) __syncthreads();  // skips_barrier: barrier-divergence
  out[threadIdx.x] = 0;
}

__global__ void mask_too_wide() {
  if (threadIdx.x < 16) __syncwarp();  // mask_too_wide: barrier-divergence
  __syncthreads();
}

__global__ void plain_grid_barrier() { cooperative_groups::this_grid().sync(); }  // plain_grid_barrier: barrier-divergence

__global__ void early_read(int* data) {
  __shared__ int s[32];
  __pipeline_memcpy_async(s + threadIdx.x, data + threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  data[threadIdx.x] = s[threadIdx.x];  // early_read: race
}

__device__ float3 color(float x) { return {sinf(x), cosf(x), tanf(x) + expf(x) * logf(x)}; }
__global__ void returned_structure(float3* out) {
  out[0] = color(threadIdx.x);
  out[30] = color(blockIdx.x);  // returned_structure: out-of-bounds
}

int main(int, char** argv) {
  const std::string wanted = argv[1];
  int *data, *out, *managed, *pinned, host[64] = {};
  cudaMalloc(&data, 256);
  cudaMalloc(&out, 256);
  cudaMemset(data, 0, 256);
  cudaMallocManaged(&managed, 256);
  cudaMallocHost(&pinned, 256);
  cudaStream_t a, b;
  cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
  cudaDeviceSynchronize();

#define CASE(name, ...) \
  if (wanted == #name) { __VA_ARGS__; }
  CASE(host_pointer, write<<<1, 32>>>(host))
  CASE(use_after_free, cudaFree(data); write<<<1, 32>>>(data))
  CASE(short_copy, cudaMemcpy(out, host, 32, cudaMemcpyHostToDevice); read<<<1, 32>>>(out, data))
  CASE(before_start, before_start<<<1, 1>>>(data))
  CASE(past_variable, past_variable<<<1, 32>>>())
  CASE(between_blocks, between_blocks<<<2, 32>>>(data))
  CASE(asserts, asserts<<<1, 32>>>())
  CASE(waits_forever, waits_forever<<<2, 32>>>(data))
  CASE(into_next_array, into_next_array<<<1, 32>>>(out))
  CASE(dynamic_too_small, dynamic_too_small<<<1, 32, 32>>>())
  CASE(stale_shared, stale_shared<<<2, 1>>>(out))
  CASE(lockstep, lockstep<<<1, 32>>>())
  CASE(shuffle_is_no_barrier, shuffle_is_no_barrier<<<1, 32>>>(out))
  CASE(no_fence, hand_over<<<2, 1>>>(data, false))
  CASE(narrow_fence, hand_over<<<2, 1>>>(data, true))
  CASE(reset_beside_atomics, reset_beside_atomics<<<2, 1>>>(data))
  CASE(skips_barrier, skips_barrier<<<1, 32>>>(out))
  CASE(mask_too_wide, mask_too_wide<<<1, 32>>>())
  CASE(plain_grid_barrier, plain_grid_barrier<<<2, 32>>>())
  CASE(early_read, early_read<<<1, 32>>>(data))
  CASE(used_before_allocation, cudaMallocAsync(&out, 256, a); write<<<1, 32, 0, b>>>(out))
  CASE(returned_structure, returned_structure<<<1, 1>>>((float3*)out))
  CASE(device_pointer, return data[0] + 1)  // device_pointer: device-pointer
  CASE(wrong_direction, cudaMemcpy(host, data, 256, cudaMemcpyHostToDevice))  // wrong_direction: host-pointer
  CASE(long_copy, cudaMemcpy(data, host, 257, cudaMemcpyHostToDevice))  // long_copy: out-of-bounds
  CASE(double_free, cudaFree(data); cudaFree(data))  // double_free: use-after-free
  CASE(wrong_free, free(pinned))  // wrong_free: invalid-free
  CASE(host_too_early, write<<<1, 32>>>(managed); return managed[3])  // host_too_early: race
  CASE(source_reused, cudaMemcpyAsync(data, pinned, 256, cudaMemcpyHostToDevice, a); pinned[0] = 1)  // source_reused: race
  CASE(copy_before_kernel, write<<<1, 32, 0, a>>>(data); cudaMemcpy(host, data, 256, cudaMemcpyDeviceToHost))  // copy_before_kernel: race
  CASE(second_reader, read<<<1, 32, 0, a>>>(data, out); read<<<1, 32, 0, b>>>(data, managed); cudaMemsetAsync(data, 0, 256, a))  // second_reader: race
  cudaDeviceSynchronize();
}
