/// @file
/// A report as JSON. docs/simulator.md describes the format.
#pragma once

#include "cusim/report.hpp"

namespace cusim {

__attribute__((visibility("default"))) std::string to_json(const Report& report);

}  // namespace cusim
