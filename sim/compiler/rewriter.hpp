/// @file
/// Turns preprocessed CUDA into C++. Every token that stays keeps its line.
#pragma once

#include <string>
#include <string_view>

namespace cusim {

/// @throws RewriteError on CUDA syntax that is broken or that the simulator does not support.
std::string rewrite(std::string_view cuda);

}  // namespace cusim
