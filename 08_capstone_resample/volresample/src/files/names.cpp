#include "files/names.hpp"

#include <algorithm>
#include <cctype>

namespace volresample {

bool has_ending(const Path& path, std::string_view ending) {
  std::string name = path.filename();
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name.ends_with(ending);
}

bool has_kind(const Path& path, std::string_view kind) {
  return has_ending(path, kind) || has_ending(path, std::string(kind) + ".gz");
}

void require_nifti_name(const Path& output) {
  if (!has_kind(output, ".nii")) throw Error("The output's name must end in .nii or .nii.gz.");
}

Path bare_name(const Path& path) {
  Path bare = path;
  if (has_ending(bare, ".gz")) bare.replace_extension();
  return bare.replace_extension();
}

Path companion(const Path& path, std::string_view kind) {
  std::string upper(kind);
  std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
  const bool packed = has_ending(path, ".gz");
  for (const bool gz : {packed, !packed}) {
    for (const std::string& extension : {std::string(kind), upper}) {
      for (const char* packing : {".gz", ".GZ"}) {
        Path candidate = bare_name(path).concat(extension).concat(gz ? packing : "");
        if (std::error_code error; std::filesystem::exists(candidate, error)) return candidate;
      }
    }
  }
  return bare_name(path).concat(kind);
}

std::vector<Path> files_of(const Path& image) {
  if (has_kind(image, ".hdr")) return {image, companion(image, ".img")};
  if (has_kind(image, ".img")) return {companion(image, ".hdr"), image};
  return {image};
}

}  // namespace volresample
