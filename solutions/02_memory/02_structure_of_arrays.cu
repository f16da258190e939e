// The last exercise fitted the threads to the data. This one fits the data to the threads: all
// particles' x come first, then all their y, and so on, so that a kernel fetches only the fields
// that it uses.
#include "02_memory.hpp"

constexpr int kThreads = 256;

enum Field { kX, kY, kZ, kVx, kVy, kVz, kMass, kCharge };

// BEGIN layout
// The only place that knows the layout. One field of neighboring particles lies side by side.
__device__ int slot(Field field, int i, int n) { return field * n + i; }
// END layout

__global__ void pack_fields(const Particle* particles, float* storage, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Particle p = particles[i];
  storage[slot(kX, i, n)] = p.x;
  storage[slot(kY, i, n)] = p.y;
  storage[slot(kZ, i, n)] = p.z;
  storage[slot(kVx, i, n)] = p.vx;
  storage[slot(kVy, i, n)] = p.vy;
  storage[slot(kVz, i, n)] = p.vz;
  storage[slot(kMass, i, n)] = p.mass;
  storage[slot(kCharge, i, n)] = p.charge;
}

__global__ void move_down(float* storage, int n, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) storage[slot(kZ, i, n)] += storage[slot(kVz, i, n)] * dt;
}

__global__ void unpack_fields(const float* storage, Particle* particles, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  particles[i] = {storage[slot(kX, i, n)],    storage[slot(kY, i, n)],     storage[slot(kZ, i, n)],
                  storage[slot(kVx, i, n)],   storage[slot(kVy, i, n)],    storage[slot(kVz, i, n)],
                  storage[slot(kMass, i, n)], storage[slot(kCharge, i, n)]};
}

void pack(const Particle* particles, float* storage, int n) {
  pack_fields<<<n / kThreads + 1, kThreads>>>(particles, storage, n);
  CUDA_CHECK(cudaGetLastError());
}

void fall(float* storage, int n, float dt) {
  move_down<<<n / kThreads + 1, kThreads>>>(storage, n, dt);
  CUDA_CHECK(cudaGetLastError());
}

void unpack(const float* storage, Particle* particles, int n) {
  unpack_fields<<<n / kThreads + 1, kThreads>>>(storage, particles, n);
  CUDA_CHECK(cudaGetLastError());
}
