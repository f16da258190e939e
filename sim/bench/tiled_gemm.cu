// A workload for timing the simulator. Its argument is the matrices' side, a multiple of 16.
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kTile = 16;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[kTile][kTile], b_tile[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    a_tile[y][x] = a[row * n + start + x];
    b_tile[y][x] = b[(start + y) * n + col];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

int main(int, char** argv) {
  const int n = std::atoi(argv[1]);
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n * n; ++i) {
    a[i] = i % 7;
    b[i] = i % 11;
  }

  float *device_a, *device_b, *device_c;
  for (float** pointer : {&device_a, &device_b, &device_c}) cudaMalloc(pointer, bytes);
  cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice);
  multiply<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(device_a, device_b, device_c, n);
  cudaMemcpy(c.data(), device_c, bytes, cudaMemcpyDeviceToHost);
  for (float* pointer : {device_a, device_b, device_c}) cudaFree(pointer);

  for (int i = 0; i < n; ++i) {
    float diagonal = 0;
    for (int k = 0; k < n; ++k) diagonal += a[i * n + k] * b[k * n + i];
    if (c[i * n + i] != diagonal) return 1;
  }
  std::printf("%zu\n", 6 * bytes);  // The program's own memory, on the host and the device.
}
