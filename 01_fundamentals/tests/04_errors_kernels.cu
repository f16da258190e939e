// The kernels that 04_errors.cpp asks the student's function to launch.

__global__ void count_threads(int* count) { atomicAdd(count, 1); }

__global__ void fault(int* /*unused*/) { __trap(); }

// A launch of more than 64 threads per block is refused.
__global__ void __launch_bounds__(64) in_small_blocks(int* /*unused*/) {}
