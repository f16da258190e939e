/// @file
/// Finds the inputs, and names their outputs.
#pragma once

#include "request.hpp"

namespace volresample {

struct Job {
  Path input;
  Path output;
  std::string refusal{};  ///< Why it must not run, if so.
};

/// Of all shards, in an order that every process agrees on.
std::vector<Job> list_jobs(const Request& request);

Path preview_path(const Path& output);

}  // namespace volresample
