/// @file
/// Observes an access of any length, by a kernel or by the host.
#pragma once

#include "runtime/engine/site.hpp"

namespace cusim {

void observe_read(const void* address, size_t bytes, uintptr_t pc);
void observe_write(const void* address, size_t bytes, uintptr_t pc);

}  // namespace cusim
