#include "plan.hpp"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "files/descriptor.hpp"

namespace volresample {
namespace {

constexpr uint64_t kSampledBytes = 1 << 16;

/// A checksum of the settings that a header does not show, and of a sample of the input.
std::string tag_for(const Path& image, const Options& options) {
  std::string sample = text(static_cast<int>(options.mode), options.antialias, std::hexfloat,
                            options.fill.value_or(0));
  for (const Path& path : files_of(image)) {
    if (std::error_code error; !std::filesystem::exists(path, error)) continue;
    const Descriptor file = Descriptor::for_reading(path);
    std::string piece(std::min(file.size(), kSampledBytes), '\0');
    for (const uint64_t half : {0, 1, 2}) {
      file.read_at((file.size() - piece.size()) * half / 2,
                   std::as_writable_bytes(std::span(piece)));
      sample += piece;
    }
    sample += std::to_string(file.size());
  }
  return text("volresample 1 ", std::hex,
              crc32(0, reinterpret_cast<const Bytef*>(sample.data()), sample.size()));
}

std::array<std::byte, 8> stored_fill(const Options& options, Encoding working, Warnings& warnings) {
  std::array<std::byte, 8> stored{};
  if (!std::holds_alternative<Like>(options.target)) return stored;
  const double fill = options.fill.value_or(0);
  double kept = 0;
  encode(&fill, stored.data(), working, 1);
  decode(stored.data(), working, &kept, 1);
  const double noise = 1e-6 * (std::abs(fill) + std::abs(working.intercept));
  if (kept == fill || std::abs(kept - fill) <= noise || (std::isnan(kept) && std::isnan(fill)))
    return stored;
  const std::string problem =
      text("The fill value ", fill, " cannot be stored as this file's ", name_of(working.type));
  if (options.fill) throw Error(problem + ". Choose another, or another dtype.");
  warnings.push_back(text(problem, ", so it is ", kept, "."));
  return stored;
}

void require_within_limit(const Header& output, uint64_t limit) {
  auto bytes = static_cast<double>(output.frames() * size_of(output.encoding.type));
  for (const int side : output.grid.size) bytes *= side;
  if (bytes <= static_cast<double>(limit)) return;
  throw Error(text("The output would be too large: ", sides(output.grid.size), " voxels take ",
                   amount(bytes), ", and the limit is ", amount(static_cast<double>(limit)), "."));
}

/// Infinite if a kernel could not index the tile.
double bytes_for(const Plan& plan, const Box& tile) {
  Index3 window = plan.window_of(tile).size;
  for (int& side : window) side += 2 * kSplineBorder;
  const auto slice = [](Index3 size) { return uint64_t{1} * size[0] * size[1]; };
  if (std::max(slice(window), slice(tile.size)) > kMostInSlice) return INFINITY;
  const int copies = plan.filters == Filters{} ? 1 : 3;
  return static_cast<double>((copies * voxels_in(window) + voxels_in(tile.size)) *
                             size_of(plan.working.type));
}

std::array<Box, 2> halves_of(const Box& tile, int axis) {
  std::array halves{tile, tile};
  halves[0].size[axis] /= 2;
  halves[1].first[axis] += halves[0].size[axis];
  halves[1].size[axis] -= halves[0].size[axis];
  return halves;
}

/// Whole rows are read fastest, so y and z are cut unless x saves clearly more.
int best_axis_to_cut(const Plan& plan, const Box& tile) {
  auto best = static_cast<int>(std::ranges::max_element(tile.size) - tile.size.begin());
  double least = INFINITY;
  for (const int axis : {2, 1, 0}) {
    if (tile.size[axis] == 1) continue;
    const auto [first, second] = halves_of(tile, axis);
    const double bytes = std::max(bytes_for(plan, first), bytes_for(plan, second));
    if (bytes < 0.9 * least) {
      least = bytes;
      best = axis;
    }
  }
  return best;
}

}  // namespace

Plan make_plan(const Path& image, const Header& input, const Options& options, Warnings& warnings) {
  Plan plan{.mode = options.mode,
            .input_size = input.grid.size,
            .geometry = plan_geometry(input.grid, options, warnings),
            .output = input};
  if (options.type || blends(plan.mode))
    plan.output.encoding = {options.type.value_or(Type::float32)};
  plan.output.grid = plan.geometry.grid;
  plan.output.rank = std::max(input.rank, plan.output.grid.size[2] > 1 ? 3 : 2);
  plan.output.tag = tag_for(image, options);
  require_within_limit(plan.output, options.most_output_bytes);

  plan.filters = filters_for(plan.mode, options.antialias, plan.geometry.steps, plan.input_size);
  plan.working = blends(plan.mode) ? Encoding{Type::float32} : plan.output.encoding;
  plan.fill = stored_fill(options, plan.working, warnings);
  return plan;
}

void for_each_tile(const Plan& plan, const Box& slab, uint64_t bytes,
                   const std::function<void(const Box&)>& visit) {
  const double needed = bytes_for(plan, slab);
  if (needed <= static_cast<double>(bytes)) return visit(slab);
  if (voxels_in(slab.size) == 1) {
    throw Error(text("The memory budget is too small: one output voxel needs ", amount(needed),
                     ", and a tile may take ", amount(static_cast<double>(bytes)), "."));
  }
  for (const Box& half : halves_of(slab, best_axis_to_cut(plan, slab)))
    for_each_tile(plan, half, bytes, visit);
}

}  // namespace volresample
