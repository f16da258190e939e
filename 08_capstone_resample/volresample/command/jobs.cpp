#include "jobs.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "files/names.hpp"

namespace volresample {
namespace {

namespace fs = std::filesystem;

/// With links and dots resolved, as far as the path exists.
Path real(const Path& path) {
  std::error_code error;
  const Path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : (resolved / "").parent_path();
}

bool is_folder(const Path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

Path output_name(const Path& input) {
  if (has_kind(input, ".nii")) return input;
  return bare_name(input).concat(has_ending(input, ".gz") ? ".nii.gz" : ".nii");
}

/// Leaves out hidden files, such as those that macOS adds, and the output folder.
std::vector<Path> images_in(const Path& folder, const Path& output) {
  std::vector<Path> images;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const Path& path = entry->path();
    if (path.filename().string().starts_with('.') ||
        (is_folder(path) && real(path) == real(output))) {
      entry.disable_recursion_pending();
    } else if (!is_folder(path) && (has_kind(path, ".nii") || has_kind(path, ".hdr"))) {
      images.push_back(path);
    }
  }
  if (images.empty())
    throw Error("There is no .nii, .nii.gz or .hdr file in " + folder.string() + ".");
  std::ranges::sort(images);
  return images;
}

bool names_one_file(const Request& request) {
  const Path& output = request.output;
  if (is_folder(output) || !output.has_filename()) return false;
  if (has_kind(output, ".nii")) {
    if (request.inputs.size() == 1 && !is_folder(request.inputs[0])) return true;
    throw Error("Several inputs need a folder as their output, not " + output.string() + ".");
  }
  const auto other_formats = {".hdr", ".img", ".gz", ".nrrd", ".mha", ".mhd", ".mgz", ".png"};
  if (fs::exists(output) ||
      std::ranges::any_of(other_formats, [&](auto kind) { return has_ending(output, kind); })) {
    throw Error("The output must be a folder, or end in .nii or .nii.gz.");
  }
  return false;
}

void refuse_clashes(std::vector<Job>& jobs, const Request& request) {
  std::map<Path, std::string> taken;
  const auto protect = [&](const Path& image) {
    for (const Path& file : files_of(image)) taken[real(file)] = "the input " + file.string();
  };
  for (const Job& job : jobs) protect(job.input);
  if (const auto* like = std::get_if<Like>(&request.options.target)) protect(like->reference);
  for (Job& job : jobs) {
    const auto [owner, free] = taken.emplace(real(job.output), "that of " + job.input.string());
    if (!free) job.refusal = "Its output would overwrite " + owner->second + ".";
  }
}

}  // namespace

std::vector<Job> list_jobs(const Request& request) {
  std::vector<Job> jobs;
  const bool one_file = names_one_file(request);
  for (const Path& input : request.inputs) {
    if (!is_folder(input)) {
      jobs.push_back(
          {input, one_file ? request.output : request.output / output_name(input.filename())});
      continue;
    }
    for (const Path& image : images_in(input, request.output)) {
      jobs.push_back({image, request.output / output_name(image.lexically_relative(input))});
    }
  }
  // A shell's * names both files of a pair, which are one image.
  std::set<std::pair<Path, Path>> seen;
  std::erase_if(jobs, [&](const Job& job) {
    return !seen.emplace(real(files_of(job.input)[0]), job.output).second;
  });
  refuse_clashes(jobs, request);
  return jobs;
}

Path preview_path(const Path& output) { return Path(output).concat(".png"); }

}  // namespace volresample
