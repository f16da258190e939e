/// @file
/// What kernels print. As on a GPU, it appears only when the host waits for the device.
#pragma once

#include <cstdarg>
#include <cstdint>

namespace cusim {

void print_on_device(uintptr_t pc, const char* format, va_list arguments);
void flush_device_output();
void note_unflushed_output();

}  // namespace cusim
