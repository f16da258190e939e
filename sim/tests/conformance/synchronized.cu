// Correct programs that order their accesses in less obvious ways. None may get a finding.
#include "check.cuh"

__global__ void last_block_adds_up(int* partial, unsigned* tickets, int* total) {
  __shared__ bool last;
  partial[blockIdx.x * blockDim.x + threadIdx.x] = blockIdx.x + threadIdx.x;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!last) return;
  for (int i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
    atomicAdd(total, partial[i]);
  if (threadIdx.x == 0) *tickets = 0;
}

__global__ void with_a_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *static_cast<volatile int*>(count) += 1;
  count[1] += 2;
  __threadfence();
  atomicExch(lock, 0);
}

// Each block waits for the one after it, which the simulator has not started yet.
__global__ void chain_backwards(volatile int* ready, int* values) {
  __shared__ int own;
  if (threadIdx.x == 1) own = blockIdx.x;
  if (threadIdx.x == 0 && blockIdx.x + 1 < gridDim.x) {
    while (ready[blockIdx.x + 1] == 0) {
    }
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x != 40) return;
  values[blockIdx.x] = values[blockIdx.x + 1] + values[gridDim.x - 1] + own;
  __threadfence();
  ready[blockIdx.x] = 1;
}

__global__ void within_a_warp(int* out) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  s[t] = t;
  __syncwarp();
  for (int step = 16; step > 0; step /= 2) {
    if (t >= 2 * step) continue;
    if (t < step) s[t] += s[t + step];
    __syncwarp(step == 16 ? ~0u : (1u << 2 * step) - 1);
  }
  __syncwarp();
  int value = s[t];
  value += __shfl_xor_sync(~0u, value, 1);
  if (t == 0) s[5] = out[0] = value;  // Lane 5's read is over: its value went into the shuffle.
}

__global__ void maximum_by_swapping(int* maximum, unsigned char* bytes, int* found) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const int value = t * 37 % 101;
  int old = *maximum;
  while (value > old) old = atomicCAS(maximum, old, value);
  bytes[t] = t;  // Neighboring bytes of one word are different addresses.
  if (value > 50) *found = 1;
}

int main() {
  int* data = fresh<int>(1024);
  last_block_adds_up<<<12, 64>>>(data + 2, (unsigned*)data, data + 1);
  show("last block", data, 1024);
  with_a_lock<<<3, 40>>>(data, data + 1);
  show("lock", data, 3);
  data = fresh<int>(64);
  chain_backwards<<<8, 64>>>(data, data + 32);
  show("chain", data, 64);
  within_a_warp<<<1, 32>>>(data);
  show("warp", data, 1);
  data = fresh<int>(64);
  maximum_by_swapping<<<3, 50>>>(data, (unsigned char*)(data + 2), data + 1);
  show("swapping", data, 64);
}
