/// @file
/// Runs a helper program without a shell, so that any path is safe to pass.
#pragma once

#include <string>
#include <vector>

namespace cusim {

struct ProcessResult {
  bool succeeded = false;
  std::string output;  ///< Standard output and standard error together.
};

ProcessResult run_process(std::vector<std::string> command);

}  // namespace cusim
