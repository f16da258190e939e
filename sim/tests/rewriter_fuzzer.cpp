// Any input is either rewritten with its lines kept, or refused with a message.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "compiler/rewriter.hpp"
#include "compiler/source.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string input(data, data + size);
  try {
    const std::string output = cusim::rewrite(input);
    if (std::count(output.begin(), output.end(), '\n') !=
        std::count(input.begin(), input.end(), '\n'))
      std::abort();
  } catch (const cusim::RewriteError&) {
    return 0;
  }
  return 0;
}
