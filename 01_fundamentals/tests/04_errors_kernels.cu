// The kernels that 04_errors.cpp asks the student's function to launch.

__global__ void count_threads(int* count) { atomicAdd(count, 1); }

__global__ void fault(int* /*unused*/) { __trap(); }
