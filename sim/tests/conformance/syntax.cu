// The ways to write kernels, launches and device variables.
#include "check.cuh"

#define LAUNCH(kernel, ...) kernel<<<2, 32>>>(__VA_ARGS__)
#define SCRATCH __shared__

__constant__ int table[4] = {3, 1, 4, 1};
__device__ int counter = 5, history[2];
static __device__ __managed__ int visits;
__shared__ int at_file_scope[32];
extern __shared__ char raw_bytes[];

struct Accumulator {
  int sum, uses;
  __host__ __device__ Accumulator(int start) : sum{start}, uses(0) {
    for (int i = 0; i < 2; ++i) ++uses;
  }
  __device__ int operator()(int x) { return sum += x + uses; }
};

constexpr __host__ __device__ int triangle(int n) {
  int sum = 0;
  while (n > 0) sum += n--;
  return sum;
}

__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__device__ int (*operation)(int) = factorial;

template <typename T>
__device__ __forceinline__ T* dynamic_as() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return reinterpret_cast<T*>(bytes);
}

namespace demo {
template <typename T, int kSize>
__global__ void __launch_bounds__(64, 2) reverse(T* __restrict__ out, const T offset = 7) {
  SCRATCH T a[kSize], b[2][kSize];
  static volatile __shared__ int flag;
  __shared__ union {
    int whole;
    short halves[2];
  } parts;
  const int t = threadIdx.x;
  a[t] = t + offset;
  b[1][t] = table[t % 4];
  at_file_scope[t] = triangle(3);
  if (t == 0) flag = parts.whole = 0x20001;
  __syncthreads();
  const auto mirrored = [=] { return a[kSize - 1 - t]; };
  out[blockIdx.x * kSize + t] =
      mirrored() * b[1][t] + at_file_scope[31 - t] + flag % 5 + parts.halves[1];
}
}  // namespace demo

__global__ void overloaded(int* out) { out[0] = operation(5) + Accumulator(1)(2) + counter++; }
__global__ void overloaded(int* out, const float* optional) {
  history[1] = out[1] = optional == nullptr;
}

template <typename Function, typename... Rest>
__global__ void apply(Function function, int* out, Rest... rest) {
  out[threadIdx.x] = function(int(threadIdx.x), rest...);
}

extern "C" __global__ void dynamic(int* out) {
  static int calls;
  int* words = dynamic_as<int>();
  int* heap = new int[2];
  heap[1] = threadIdx.x;
  words[threadIdx.x] = heap[1];
  delete[] heap;
  __syncthreads();
  int k = 0;
  do k += raw_bytes[4 * ((threadIdx.x + k) % 32)] + 1;
  while (k < 40);
  out[threadIdx.x] = k;
  if (threadIdx.x == 0) visits += ++calls;
}

int main() {
  int* out = fresh<int>(64);
  demo::reverse<int, 32><<<2, 32>>>(out);
  show("template with a default argument", out, 64);
  void (*kernels[])(int*, int) = {demo::reverse<int, 32>};
  LAUNCH(kernels[0], out, 100);
  show("pointer in a macro", out, 64);
  overloaded<<<1, 1>>>(out);
  overloaded<<<1, 1>>>(out, NULL);
  show("overloads", out, 2);
  apply<<<1, 8>>>([] __device__(int i, int a, char b) { return i * a + b; }, out, 3, 'a');
  show("device lambda", out, 8);
  void* arguments[] = {&out};
  dynamic<<<1, 32, 128>>>(out);
  cudaLaunchKernel((void*)dynamic, 1, 32, arguments, 128, nullptr);
  show("dynamic shared memory", out, 32);

  const int replacement[2] = {9, 8};
  cudaMemcpyToSymbol(table, replacement, sizeof replacement, sizeof(int));
  cudaMemcpyFromSymbol(out, table, sizeof table);
  cudaMemcpyFromSymbol(out + 4, counter, sizeof(int));
  cudaMemcpyFromSymbol(out + 5, history, 2 * sizeof(int));
  show("symbols", out, 7);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, demo::reverse<int, 32>);
  std::printf("visits %d, most threads %d\n", visits, attributes.maxThreadsPerBlock);
}
