// This is right, but `fall` moves far more bytes than it uses. Change the layout, not the kernel.
// The lesson is in README.md, and the contracts in 02_memory.hpp.
#include "02_memory.hpp"

constexpr int kThreads = 256;

enum Field { kX, kY, kZ, kVx, kVy, kVz, kMass, kCharge };

// Where `field` of particle i lies, out of n particles.
// TODO: choose a layout in which a warp of move_down reads nothing that it does not need.
__device__ int slot(Field field, int i, int n) { return i * 8 + field; }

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
