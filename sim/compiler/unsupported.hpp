/// @file
/// Tells "the simulator lacks this" apart from the program's own compile errors.
#pragma once

#include <string>
#include <string_view>

namespace cusim {

/// One line for each CUDA header or name that `compiler_output` complains of. May be empty.
std::string name_unsupported(std::string_view compiler_output);

}  // namespace cusim
