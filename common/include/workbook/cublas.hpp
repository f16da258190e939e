/// @file
/// A cuBLAS handle that frees itself, and checked calls.
#pragma once

#include <cublas_v2.h>

#include "workbook/library_error.hpp"

namespace wb {

/// Throws LibraryError unless the call succeeded.
inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw LibraryError("cuBLAS", cublasGetStatusName(status));
  }
}

/// Owns a cublasHandle_t.
class Cublas {
 public:
  Cublas() { check_cublas(cublasCreate(&handle_)); }
  ~Cublas() { cublasDestroy(handle_); }
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;

  cublasHandle_t get() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

}  // namespace wb
