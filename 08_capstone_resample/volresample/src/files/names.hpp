/// @file
/// What the names of NIfTI files say.
#pragma once

#include <string_view>

#include "volresample/volresample.hpp"

namespace volresample {

/// In any letter case. `ending` is in lower case.
bool has_ending(const Path& path, std::string_view ending);

/// Also with .gz behind it.
bool has_kind(const Path& path, std::string_view kind);

/// Throws unless it ends in .nii or .nii.gz.
void require_nifti_name(const Path& output);

/// Without .gz, and without the extension before that.
Path bare_name(const Path& path);

/// The other file of a pair: `kind` is .hdr or .img. If none exists, the likeliest name.
Path companion(const Path& path, std::string_view kind);

}  // namespace volresample
