#include "tiles.hpp"

#include <algorithm>
#include <cmath>

namespace volresample {
namespace {

/// The same point, counted from the window's first voxel. In fixed point that loses nothing, so
/// how the work is cut does not show in the result.
Point within(const Box& window, Point p) {
  return {p.x - window.first[0] * kVoxel, p.y - window.first[1] * kVoxel,
          p.z - window.first[2] * kVoxel};
}

}  // namespace

void TileWorker::resample(const Box& tile, const Box& slab, std::byte* stored) {
  const Box window = plan_.window_of(tile);
  const size_t word = size_of(plan_.working.type);
  reader_.read(window, plan_.working, plan_.mode == Mode::label,
               in_.reserve(voxels_in(window.size) * word), threads_);
  if (plan_.mode == Mode::cubic) refuse_holes(window);

  const Geometry& geometry = plan_.geometry;
  Affine map = geometry.map;
  map.origin = within(window, map.at(tile.first[0], tile.first[1], tile.first[2]));
  const bool in_place = tile.size == slab.size && plan_.working == plan_.output.encoding;
  const Bounds inside{within(window, geometry.inside.low), within(window, geometry.inside.high)};
  engine_.run({.mode = plan_.mode,
               .word_bytes = word,
               .in = in_.data(),
               .from = extent_of(window.size),
               .out = in_place ? stored : out_.reserve(voxels_in(tile.size) * word),
               .to = extent_of(tile.size),
               .map = map,
               .inside = inside,
               .fill = plan_.fill,
               .filters = plan_.filters});
  if (!in_place) copy_into_slab(tile, slab, stored);
}

void TileWorker::refuse_holes(const Box& window) const {
  const auto* values = reinterpret_cast<const float*>(in_.data());
  const Extent size = extent_of(window.size);
  const float* hole =
      std::find_if(values, values + size.voxels(), [](float v) { return !std::isfinite(v); });
  const size_t n = hole - values;
  if (n == size.voxels()) return;
  throw Error(text(
      "Voxel (", window.first[0] + n % size.x, ", ", window.first[1] + n / size.x % size.y, ", ",
      window.first[2] + n / size.slice(), ") is ", std::isnan(*hole) ? "NaN" : "infinite",
      ", which cubic would spread far and wide. Use linear, or replace such voxels first."));
}

void TileWorker::copy_into_slab(const Box& tile, const Box& slab, std::byte* stored) const {
  const Extent part = extent_of(tile.size);
  const Encoding encoding = plan_.output.encoding;
  parallel_for(part.z, threads_, [&](int64_t slice) {
    const auto k = static_cast<int>(slice);
    for (int j = 0; j < part.y; ++j) {
      const size_t first = extent_of(slab.size).index(tile.first[0], tile.first[1] + j,
                                                      tile.first[2] - slab.first[2] + k);
      convert(out_.data() + part.index(0, j, k) * size_of(plan_.working.type), plan_.working,
              stored + first * size_of(encoding.type), encoding, part.x);
    }
  });
}

}  // namespace volresample
