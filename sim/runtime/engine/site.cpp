#include "runtime/engine/site.hpp"

#include <map>
#include <vector>

namespace cusim {
namespace {

std::map<std::pair<uintptr_t, Use>, Site> sites;
Site unnumbered_site;  // Id 0: stands in for the sites that come after the ids run out.
std::vector<Site*> sites_by_id{&unnumbered_site};

}  // namespace

Site& find_site(uintptr_t pc, Use use) {
  const auto [entry, is_new] = sites.try_emplace({pc, use}, Site{.pc = pc, .use = use});
  if (is_new && sites_by_id.size() < size_t{1} << kSiteBits) {
    entry->second.id = sites_by_id.size();
    sites_by_id.push_back(&entry->second);
  }
  return entry->second;
}

Site& site_by_id(uint16_t id) { return *sites_by_id[id]; }

void forget_site_regions() {
  for (auto& [key, site] : sites) site.begin = site.end = 0;
}

}  // namespace cusim
