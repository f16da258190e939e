/// @file
/// Explains an access to memory that the accessor does not own.
#pragma once

#include "cusim/report.hpp"
#include "runtime/engine/regions.hpp"

namespace cusim {

/// For a range that lies in no live region: out of bounds, freed, or the host's own memory.
void report_bad_address(const Party& party, Use use, uintptr_t address, size_t bytes);
void report_misaligned(const Party& party, const Site& site, uintptr_t address, size_t bytes);
void report_uninitialized(const Party& party, const Region& region, uintptr_t address);
void report_device_pointer(const Party& party, Use use, const Region& region);

/// The built-in variable, or the part of the program's code and constants, that holds `address`.
/// Empty if there is none.
AddressRange read_only_segment(uintptr_t address);

}  // namespace cusim
