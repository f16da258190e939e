// A workload for timing the simulator. Its argument is the number of elements.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void add(const float* a, const float* b, float* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main(int, char** argv) {
  const int n = std::atoi(argv[1]);
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (int i = 0; i < n; ++i) {
    a[i] = i % 1000;
    b[i] = i % 77;
  }

  float *device_a, *device_b, *device_sum;
  for (float** pointer : {&device_a, &device_b, &device_sum}) cudaMalloc(pointer, bytes);
  cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(device_a, device_b, device_sum, n);
  cudaMemcpy(sum.data(), device_sum, bytes, cudaMemcpyDeviceToHost);
  for (float* pointer : {device_a, device_b, device_sum}) cudaFree(pointer);

  for (int i = 0; i < n; ++i) {
    if (sum[i] != a[i] + b[i]) return 1;
  }
  std::printf("%zu\n", 6 * bytes);  // The program's own memory, on the host and the device.
}
