#include "seal.hpp"

#include <unistd.h>

namespace wb {
namespace {

char secret[64];

/// It comes through standard input, which can be read only once.
void take_secret(int /*argc*/, char** /*argv*/, char** environment) {
  for (; *environment != nullptr; ++environment) {
    if (std::string_view(*environment) != "WORKBOOK_GRADING=1") continue;
    if (read(STDIN_FILENO, secret, sizeof secret - 1) <= 0) _exit(2);
  }
}

// This runs before every constructor, so before any of the student's code.
__attribute__((section(".preinit_array"), used)) auto* const kAtStart = take_secret;

}  // namespace

std::string_view seal() { return secret; }

}  // namespace wb
