/// @file
/// What the program has acquired from the runtime and not given back.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cusim {

struct Unreleased {
  uintptr_t pc;
  std::string message;
};

/// A kind of resource. Objects of this class must live as long as the program.
class ResourceList {
 public:
  ResourceList();
  virtual ~ResourceList() = default;

  virtual void list(std::vector<Unreleased>& found) const = 0;
  virtual void release_all() = 0;
};

std::vector<Unreleased> unreleased_resources();
void release_all_resources(uintptr_t pc);

}  // namespace cusim
