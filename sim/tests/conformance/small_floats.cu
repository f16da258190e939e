// half and bfloat16: every value, every rounding mode, and arithmetic.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "check.cuh"

constexpr int kValues = 65536;

template <typename Function>
__global__ void evaluate(Function function, float* out) {
  const unsigned t = blockIdx.x * blockDim.x + threadIdx.x;
  const float result = function(__ushort_as_half(t), __ushort_as_half(t * 40503u),
                                __ushort_as_bfloat16(t), __ushort_as_bfloat16(t * 31 + 9),
                                __uint_as_float(t % 2 ? t * 2654435761u : t * 0x11000));
  out[t] = isnan(result) ? -1.0f : result;
}

#define TRY(...)                                                                               \
  evaluate<<<kValues / 256, 256>>>([] __device__(half a, half b, nv_bfloat16 c, nv_bfloat16 d, \
                                                 float x) -> float { return __VA_ARGS__; },    \
                                   out);                                                       \
  show(#__VA_ARGS__, out, kValues)

__global__ void add_up(half* one, half2* two) {
  atomicAdd(one, __float2half(0.5f));
  atomicAdd(two, __floats2half2_rn(1, 2));
}

int main() {
  float* out = fresh<float>(kValues);
  TRY(__half2float(a));
  TRY(__bfloat162float(c));
  TRY(__float2half(x));
  TRY(__float2half_rz(x));
  TRY(__float2half_ru(x));
  TRY(__float2half_rd(x));
  TRY(__float2bfloat16(x));
  TRY(__float2bfloat16_rz(x));
  TRY(a + b);
  TRY(__hmul(a, b));
  TRY(__hfma(a, b, -a));
  TRY(c * d);
  TRY(__hsub(c, d));
  TRY(a < b ? __habs(a) : __hmax(a, b));
  TRY(__high2float(__hmul2(__halves2half2(a, b), __half2half2(b))));
  TRY(__half2int_rn(a));

  half* sums = fresh<half>(4);
  add_up<<<2, 40>>>(sums, reinterpret_cast<half2*>(sums + 2));
  show("atomics", sums, 4);
}
