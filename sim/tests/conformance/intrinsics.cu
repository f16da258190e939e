// Warp, bit, conversion and atomic intrinsics, on values that reach their corners.
#include "check.cuh"

__device__ unsigned scrambled(unsigned i) { return i == 0 ? 0 : (i * 2654435761u) >> (i % 5 * 7); }

template <typename Function>
__global__ void evaluate(Function function, long long* out) {
  const unsigned t = threadIdx.y * blockDim.x + threadIdx.x;
  out[t] =
      function(t, scrambled(t), scrambled(t + 77), (int(t) - 32) * (t % 8 == 0 ? 1e8f : 0.25f));
}

#define TRY(...)                                                                            \
  evaluate<<<1, dim3(16, 4)>>>([] __device__(unsigned t, unsigned a, unsigned b,            \
                                             float x) -> long long { return __VA_ARGS__; }, \
                               out);                                                        \
  show(#__VA_ARGS__, out, 64)

__global__ void atomics(int* i, unsigned* u, unsigned long long* wide, float* f, double* d) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int local;
  if (threadIdx.x == 0) local = 0;
  __syncthreads();
  atomicAdd_block(&local, 1);
  __syncthreads();
  atomicAdd(i, local);
  atomicSub(i + 1, t);
  atomicMin(i + 2, 50 - t);
  atomicMax(i + 3, t);
  atomicInc(u, 9);
  atomicDec(u + 1, 6);
  atomicOr(u + 2, 1u << t % 20);
  atomicXor(u + 3, scrambled(t));
  atomicAnd(i + 4, t);
  atomicExch(i + 5, 4);
  atomicCAS(i + 6, 0, 11);
  atomicAdd_system(wide, 1ull << 40);
  atomicAdd(f, 0.5f);
  atomicAdd(d, 0.25);
}

int main() {
  long long* out = fresh<long long>(64);
  TRY(__shfl_sync(~0u, a, 37, 8));
  TRY(__shfl_up_sync(~0u, a, 3, 16));
  TRY(__shfl_down_sync(~0u, 1ll * a << 20, 5, 8));
  TRY(__shfl_xor_sync(~0u, a, 12, 8));
  TRY(t % 32 < 8 ? __shfl_xor_sync(0xff, x, 1) : 0);
  TRY(__ballot_sync(~0u, a & 4) + __any_sync(~0u, t == 5) + 2 * __all_sync(~0u, t > 3));
  TRY(__match_any_sync(~0u, a % 3));
  TRY(__reduce_add_sync(~0u, a) ^ __reduce_min_sync(~0u, int(b)) ^ __reduce_xor_sync(~0u, b));
  TRY(__syncthreads_count(a & 1) + 100 * __syncthreads_and(t < 64) +
      200 * __syncthreads_or(t > 64));
  TRY(__popc(a) + 64 * __clz(a) + 4096 * __ffs(a) + (1ll * __brev(b) << 20));
  TRY(__byte_perm(a, b, t * 291 & 0x7777));
  TRY(__funnelshift_l(a, b, t) ^ __funnelshift_rc(a, b, t) * 3ll);
  TRY(__mulhi(a, b) + 3ll * __umulhi(a, b) + __mul24(a, b) + __umul24(a, b));
  TRY(1ll * __sad(a, b, 1) + __usad(a, b, 2) + __dp4a(int(a), int(b), 3) + __dp4a(a, b, 4u));
  TRY(min(a, b) + 1ll * max(int(a), -3) + __float_as_int(min(x, 1.0f)));
  TRY(__float2int_rn(x) + 3ll * __float2int_rd(x) + 5ll * __float2uint_ru(x) + __float2ll_rz(x));
  TRY(__float_as_uint(__saturatef(x)) + 1ll * __float_as_uint(__fmaf_rn(x, 1.1f, 0.3f)));
  TRY(lrintf(64 * (rsqrtf(t + 1.0f) + __expf(t / -20.0f) + sinpif(t / 16.0f) + __logf(t + 1.0f))));

  long long* words = fresh<long long>(16);
  atomics<<<3, 50>>>((int*)words, (unsigned*)(words + 4), (unsigned long long*)words + 8,
                     (float*)(words + 9), (double*)words + 10);
  show("atomics", words, 16);
}
