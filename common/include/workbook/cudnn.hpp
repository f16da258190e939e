/// @file
/// cuDNN objects that free themselves, and checked calls.
#pragma once

#include <cudnn.h>

#include <memory>

#include "workbook/library_error.hpp"

namespace wb {

/// Throws LibraryError unless the call succeeded.
inline void check_cudnn(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) {
    throw LibraryError("cuDNN", cudnnGetErrorString(status));
  }
}

/// Calls `create` now, and `destroy` when the last copy of the result is gone.
template <typename Object>
std::shared_ptr<Object> make_owned(cudnnStatus_t (*create)(Object**),
                                   cudnnStatus_t (*destroy)(Object*)) {
  Object* object = nullptr;
  check_cudnn(create(&object));
  return {object, destroy};
}

/// A cuDNN handle.
inline auto make_cudnn() { return make_owned(cudnnCreate, cudnnDestroy); }

/// Floats in NCHW order, without gaps.
inline auto describe_tensor(int n, int c, int h, int w) {
  auto tensor = make_owned(cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor);
  check_cudnn(
      cudnnSetTensor4dDescriptor(tensor.get(), CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, h, w));
  return tensor;
}

}  // namespace wb
