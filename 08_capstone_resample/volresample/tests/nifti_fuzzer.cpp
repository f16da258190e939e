// For libFuzzer. docs/contributing.md says how to run it.
#include <sys/mman.h>

#include "read_anything.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const volresample::Descriptor file(memfd_create("input", 0), "the input");
  file.append(std::as_bytes(std::span(data, size)));
  volresample::read_anything(volresample::text("/proc/self/fd/", file.number()));
  return 0;
}
