#include "compiler/unsupported.hpp"

#include <algorithm>
#include <sstream>

#include "support/text.hpp"

namespace cusim {
namespace {

bool mentions(std::string_view line, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](auto phrase) { return line.find(phrase) != std::string_view::npos; });
}

bool is_cuda_name(std::string_view name) {
  const auto prefixes = {"cu",
                         "CU",
                         "__",
                         "nv",
                         "thrust",
                         "nccl",
                         "npp",
                         "tex",
                         "surf",
                         "wmma",
                         "half",
                         "atomic",
                         "cooperative_groups"};
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](const char* prefix) { return name.starts_with(prefix); }) &&
         !name.starts_with("cur") && !name.starts_with("cus") && !name.starts_with("text");
}

/// The first name in quotes, or the header in g++'s "fatal error: name: No such file".
std::string_view subject(std::string_view message) {
  const size_t quote = message.find('\'');
  if (quote == std::string_view::npos) return message.substr(0, message.find(':'));
  message.remove_prefix(quote + 1);
  return message.substr(0, message.find('\''));
}

}  // namespace

std::string name_unsupported(std::string_view compiler_output) {
  std::string notes;
  std::istringstream lines{std::string(compiler_output)};
  for (std::string line; std::getline(lines, line);) {
    const std::string_view marker = "error: ";
    const size_t error = line.find(marker);
    if (error == std::string::npos) continue;
    if (!mentions(line, {"not declared", "not been declared", "undeclared", "not name a type",
                         "unknown type name", "no member named", "not a member of", "No such file",
                         "file not found"})) {
      continue;
    }
    const std::string_view name = subject(std::string_view(line).substr(error + marker.size()));
    if (!is_cuda_name(name) && !mentions(line, {"cooperative_groups", "nvcuda"})) continue;
    const std::string note = concat("note: if '", name, "' is spelled as in CUDA, the simulator ",
                                    "does not support it, and the program needs a GPU\n");
    if (notes.find(note) == std::string::npos) notes += note;
  }
  return notes;
}

}  // namespace cusim
