/// @file
/// A grader's secret, which tells the harness's report from one that a student's code made up.
#pragma once

#include <string_view>

namespace wb {

/// Empty unless the program is being graded.
std::string_view seal();

}  // namespace wb
