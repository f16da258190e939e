// Stretching one axis is a product with a matrix that has two weights in each row. So three
// products resample a batch, with no kernel but the one that writes the matrices. Nearly all of
// cuBLAS's multiplications are by zero, and each product is a pass over memory.
#include "with_libraries.hpp"
#include "workbook/cublas.hpp"

// BEGIN all
constexpr int kThreads = 256;

/// Row-major, with a row for each of `to` outputs.
__global__ void write_weights(float* matrix, Line line, int from, int to) {
  const int entry = blockIdx.x * kThreads + threadIdx.x;
  if (entry >= to * from) return;
  const Taps taps = taps_at(line.at(entry / from), from);
  const int input = entry % from;
  // At an edge both taps are the same voxel, and it gets both shares.
  matrix[entry] =
      (input == taps.low ? 1 - taps.weight : 0) + (input == taps.high ? taps.weight : 0);
}

void resample_separably(cublasContext* cublas, Batch<float> batch, Scaling map, float* workspace,
                        cudaStream_t stream) {
  if (batch.count == 0) return;
  const Extent from = batch.from;
  const Extent to = batch.to;
  const auto take = [&](size_t floats) { return (workspace += floats) - floats; };
  const auto weights = [&](Line line, int inputs, int outputs) {
    float* matrix = take(outputs * inputs);
    const int blocks = groups_of(kThreads, outputs * inputs);
    write_weights<<<blocks, kThreads, 0, stream>>>(matrix, line, inputs, outputs);
    CUDA_CHECK(cudaGetLastError());
    return matrix;
  };
  float* after_x = take(batch.count * Extent{to.x, from.y, from.z}.voxels());
  float* after_y = take(batch.count * Extent{to.x, to.y, from.z}.voxels());
  const float one = 1;
  const float zero = 0;
  wb::check_cublas(cublasSetStream(cublas, stream));

  // Along x, all rows of the batch are one matrix.
  wb::check_cublas(cublasSgemm(cublas, CUBLAS_OP_T, CUBLAS_OP_N, to.x,
                               batch.count * from.z * from.y, from.x, &one,                    //
                               weights(map.x, from.x, to.x), from.x, batch.in, from.x, &zero,  //
                               after_x, to.x));

  // Along the others, the data is [count][inputs][width]. A stride of 0 shares the weights.
  const auto stretch = [&](const float* in, float* out, Line line, int count, int inputs,
                           int outputs, int width) {
    wb::check_cublas(cublasSgemmStridedBatched(
        cublas, CUBLAS_OP_N, CUBLAS_OP_N, width, outputs, inputs, &one,                        //
        in, width, int64_t{inputs} * width, weights(line, inputs, outputs), inputs, 0, &zero,  //
        out, width, int64_t{outputs} * width, count));
  };
  stretch(after_x, after_y, map.y, batch.count * from.z, from.y, to.y, to.x);
  stretch(after_y, batch.out, map.z, batch.count, from.z, to.z, to.slice());
}
// END all
