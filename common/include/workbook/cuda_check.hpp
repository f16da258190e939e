/// @file
/// CUDA_CHECK, which checks a runtime call. It stands alone, so copy it wherever you need it.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <exception>

namespace wb {

/// A runtime call that did not return cudaSuccess.
class CudaError : public std::exception {
 public:
  CudaError(cudaError_t error, const char* call, const char* file, int line)
      : file_(file), line_(line) {
    std::snprintf(message_, sizeof message_, "%s returned %s (%s)", call, cudaGetErrorName(error),
                  cudaGetErrorString(error));
  }

  const char* what() const noexcept override { return message_; }
  const char* file() const { return file_; }
  int line() const { return line_; }

 private:
  const char* file_;
  int line_;
  char message_[400] = {};
};

/// What CUDA_CHECK expands to. `call` is the call's text.
inline void check(cudaError_t error, const char* call, const char* file, int line) {
  if (error != cudaSuccess) throw CudaError(error, call, file, line);
}

}  // namespace wb

/// Makes a runtime call, and throws wb::CudaError if it fails.
#define CUDA_CHECK(call) ::wb::check((call), #call, __FILE__, __LINE__)
