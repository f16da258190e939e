/// @file
/// Turns addresses in the program's code into source lines, with addr2line.
#pragma once

#include <span>

#include "cusim/report.hpp"

namespace cusim {

/// Looks many return addresses up at once, which is much faster than one by one.
void prepare_source_lines(std::span<const uintptr_t> pcs);

/// The line of the call that returns to `pc`. Code that was inlined from the simulator's or the
/// standard library's headers counts as the line that uses it.
const SourceLine& source_line(uintptr_t pc);

/// The innermost call on the current stack that is in the program's own source, or 0.
uintptr_t innermost_program_pc();

/// Such as "05_transpose.cu:21".
std::string short_name(const SourceLine& where);

}  // namespace cusim
