// Running out of memory is not sticky: the allocation fails, and nothing else has happened. So ask
// for everything, and halve until it fits.
#include <algorithm>

#include "03_streams.hpp"

// BEGIN all
// Null if the pool has too little. Any other error is a real one.
void* try_allocating(size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  void* memory = nullptr;
  const cudaError_t error = cudaMallocFromPoolAsync(&memory, bytes, pool, stream);
  if (error == cudaErrorMemoryAllocation) {
    cudaGetLastError();  // Clears it, or the next launch's check would report it.
    return nullptr;
  }
  CUDA_CHECK(error);
  return memory;
}

bool enqueue_in_batches(const Batch& batch, size_t items, size_t item_bytes, cudaMemPool_t pool,
                        cudaStream_t stream) {
  for (size_t size = items; size > 0; size /= 2) {
    void* scratch = try_allocating(size * item_bytes, pool, stream);
    if (scratch == nullptr) continue;
    // The stream runs the batches in order, so they can all use the same memory.
    for (size_t first = 0; first < items; first += size) {
      batch(scratch, first, std::min(size, items - first), stream);
    }
    CUDA_CHECK(cudaFreeAsync(scratch, stream));
    return true;
  }
  return items == 0;
}
// END all
