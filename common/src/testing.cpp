#include "workbook/testing.hpp"

#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "device.hpp"
#include "workbook/library_error.hpp"

namespace wb {
namespace {

std::string current_situation;
std::string shown_lines;
std::optional<size_t> kernels_before_test;

}  // namespace

void reject(const Rejection& rejection) {
  testing::Test::RecordProperty("reason", rejection.reason);
  testing::Test::RecordProperty("explanation", rejection.message);
  testing::Test::RecordProperty("situation", current_situation);
  testing::Test::RecordProperty("source_file", rejection.file);
  testing::Test::RecordProperty("source_line", rejection.line);
  const char* file = rejection.file.empty() ? "(no line)" : rejection.file.c_str();
  ADD_FAILURE_AT(file, rejection.line)
      << rejection.reason << ", with " << current_situation << ": " << rejection.message;
  // GoogleTest takes this exception as a failure that has been reported already.
  throw testing::AssertionException(
      {testing::TestPartResult::kFatalFailure, file, rejection.line, ""});
}

std::optional<Rejection> call_and_wait(const std::function<void()>& call) {
  try {
    call();
  } catch (const CudaError& error) {
    cudaGetLastError();
    return Rejection{"cuda-error", text(error.what(), "."), error.file(), error.line()};
  } catch (const testing::AssertionException&) {
    throw;  // The test itself has rejected the answer.
  } catch (const LibraryError& error) {
    return Rejection{"library-error", text(error.what(), ".")};
  } catch (const std::bad_alloc&) {
    return Rejection{"memory-limit", "Your code asked for more host memory than there is."};
  } catch (const std::exception& error) {
    return Rejection{"crash", text("Your code threw an exception: ", error.what())};
  }
  const cudaError_t unchecked = cudaGetLastError();
  const cudaError_t error = unchecked != cudaSuccess ? unchecked : cudaDeviceSynchronize();
  if (error == cudaSuccess) return std::nullopt;
  return Rejection{"cuda-error", text("A launch or a call failed with ", cudaGetErrorName(error),
                                      " (", cudaGetErrorString(error), ").")};
}

void run(const std::string& situation, const std::function<void()>& call) {
  current_situation = situation;
  CUDA_CHECK(cudaDeviceSynchronize());  // The inputs are ready for any stream.
  if (const auto rejection = call_and_observe(situation, call)) reject(*rejection);
}

void expect(const Mismatch& mismatch) {
  if (mismatch) reject({"wrong-result", *mismatch});
}

void allow_no_kernel() { kernels_before_test.reset(); }

void show(const std::string& line) {
  std::cout << line << '\n';
  testing::Test::RecordProperty("shown", shown_lines += line + '\n');
}

std::string artifact_path(const std::string& name) {
  const char* folder = std::getenv("WORKBOOK_ARTIFACTS");
  return std::filesystem::absolute(std::filesystem::path(folder == nullptr ? "." : folder) / name);
}

}  // namespace wb

void Correctness::SetUp() {
  wb::restart_random();
  wb::shown_lines.clear();
  wb::kernels_before_test = wb::kernels_observed();
}

void Correctness::TearDown() {
  if (!HasFailure() && !IsSkipped() && wb::kernels_before_test &&
      wb::kernels_observed() == wb::kernels_before_test) {
    wb::reject({"no-kernel", "The result is right, but no kernel computed it."});
  }
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  cudaDeviceProp device{};
  if (const cudaError_t error = cudaGetDeviceProperties(&device, 0); error != cudaSuccess) {
    std::cerr << "No usable device: " << cudaGetErrorString(error) << '\n';
    return EXIT_FAILURE;
  }
  std::cout << "Device: " << device.name << '\n';
  return RUN_ALL_TESTS();
}
