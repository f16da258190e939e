#include "runtime/api/leaks.hpp"

#include "runtime/engine/regions.hpp"
#include "runtime/report/symbols.hpp"
#include "support/text.hpp"

namespace cusim {
namespace {

std::vector<ResourceList*>& resource_lists() {
  static std::vector<ResourceList*> lists;
  return lists;
}

bool is_live_allocation(const Region& region) {
  return region.origin == Origin::allocation && !region.freed;
}

}  // namespace

ResourceList::ResourceList() { resource_lists().push_back(this); }

std::vector<Unreleased> unreleased_resources() {
  std::vector<Unreleased> found;
  for (const auto& [begin, region] : all_regions()) {
    if (!is_live_allocation(region)) continue;
    found.push_back(
        {region.allocated_at, concat("The memory from this ", region.name, " is never freed.")});
  }
  for (const ResourceList* resources : resource_lists()) resources->list(found);
  std::ranges::stable_sort(found, {}, &Unreleased::pc);
  return found;
}

void release_all_resources(uintptr_t pc) {
  for (auto& [begin, region] : all_regions()) {
    if (is_live_allocation(region)) free_region(region, pc);
  }
  for (ResourceList* resources : resource_lists()) resources->release_all();
}

std::vector<Note> list_leaks() {
  std::vector<Note> leaks;
  for (auto& [pc, message] : unreleased_resources()) leaks.push_back({source_line(pc), message});
  return leaks;
}

}  // namespace cusim
