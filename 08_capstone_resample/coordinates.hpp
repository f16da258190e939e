/// @file
/// Where each output voxel samples the input. Kernels and plain C++ share this file.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif

/// A volume's size. In memory, x changes fastest.
struct Extent {
  int x;
  int y;
  int z;

  HOST_DEVICE int slice() const { return x * y; }
  HOST_DEVICE size_t voxels() const { return static_cast<size_t>(x) * y * z; }
  HOST_DEVICE size_t index(int i, int j, int k) const {
    return (static_cast<size_t>(k) * y + j) * x + i;
  }
};

/// `count` volumes of one size, one behind the other, and room for as many of another size.
template <typename T>
struct Batch {
  int count;
  const T* in;
  Extent from;
  T* out;
  Extent to;
};

/// A place along an axis of the input, in units of 2^-40 voxels. Voxel i has its center at
/// `i * kVoxel`. Integers give the same bits on every processor, and are as fine at voxel 2000 as
/// at voxel 2; floats do neither.
using Position = int64_t;
inline constexpr int kFractionBits = 40;
inline constexpr Position kVoxel = Position{1} << kFractionBits;
/// The most voxels along an axis. Twice as many still fit in a Position.
inline constexpr int kLongestAxis = 1 << 21;

/// The two voxels around a position, and the share of the higher one. A voxel whose share would be
/// zero is not named, so a NaN in it cannot spread.
struct Taps {
  int low;
  int high;
  float weight;
};

inline HOST_DEVICE int clamped(int index, int size) {
  const int capped = index < size - 1 ? index : size - 1;
  return capped > 0 ? capped : 0;
}

inline HOST_DEVICE int voxel_below(Position p) { return static_cast<int>(p >> kFractionBits); }

/// The 24 bits that a float holds.
inline HOST_DEVICE float fraction_of(Position p) {
  return static_cast<float>(static_cast<int>(p >> (kFractionBits - 24) & 0xffffff)) * 0x1p-24F;
}

inline HOST_DEVICE Taps taps_at(Position p, int size) {
  const int low = voxel_below(p);
  const float weight = fraction_of(p);
  return {clamped(low, size), clamped(weight > 0 ? low + 1 : low, size), weight};
}

/// Halfway between two voxels, it is the higher one.
inline HOST_DEVICE int nearest_to(Position p, int size) {
  return clamped(voxel_below(p + kVoxel / 2), size);
}

/// Equal ends give exactly that value.
inline HOST_DEVICE float blend(float low, float high, float weight) {
  return low + weight * (high - low);
}

/// The share of the low (0) or high (1) tap, in 2^-20. Three of them multiply without rounding.
inline HOST_DEVICE uint64_t whole_share(Taps taps, int side) {
  const auto high = static_cast<uint32_t>(taps.weight * 0x1p20F);
  return side == 1 ? high : (1U << 20) - high;
}

/// Evenly spaced positions along one axis.
struct Line {
  Position origin;
  Position step;

  HOST_DEVICE Position at(int j) const { return origin + step * j; }
};

/// `to` voxels that cover exactly what `from` voxels do. The step is rounded up, so a position that
/// should be a voxel's center, or halfway between two, is never just below that.
inline HOST_DEVICE Line stretched(int from, int to) {
  const Position step = (from * kVoxel + to - 1) / to;
  return {(step - kVoxel + 1) >> 1, step};
}

struct Point {
  Position x;
  Position y;
  Position z;

  HOST_DEVICE Point operator+(Point step) const { return {x + step.x, y + step.y, z + step.z}; }
};

/// A mapping in which each axis is stretched and shifted by itself. Steps are not negative.
struct Scaling {
  Line x;
  Line y;
  Line z;

  HOST_DEVICE Point at(int i, int j, int k) const { return {x.at(i), y.at(j), z.at(k)}; }
};

inline HOST_DEVICE Scaling stretched(Extent from, Extent to) {
  return {stretched(from.x, to.x), stretched(from.y, to.y), stretched(from.z, to.z)};
}

/// A mapping that may also rotate, mirror and shear. `along_x` is one step along the output's x.
struct Affine {
  Point origin;
  Point along_x;
  Point along_y;
  Point along_z;

  HOST_DEVICE Point at(int i, int j, int k) const {
    return {origin.x + along_x.x * i + along_y.x * j + along_z.x * k,
            origin.y + along_x.y * i + along_y.y * j + along_z.y * k,
            origin.z + along_x.z * i + along_y.z * j + along_z.z * k};
  }
};

inline Affine as_affine(const Scaling& map) {
  return {map.at(0, 0, 0), {map.x.step, 0, 0}, {0, map.y.step, 0}, {0, 0, map.z.step}};
}

/// The points from `low` up to, but without, `high`.
struct Bounds {
  Point low;
  Point high;

  HOST_DEVICE bool contains(Point p) const {
    return p.x >= low.x && p.x < high.x && p.y >= low.y && p.y < high.y && p.z >= low.z &&
           p.z < high.z;
  }
};

inline constexpr Position kFar = kVoxel << 22;
inline constexpr Bounds kEverywhere{{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};

/// A volume reaches half a voxel beyond the centers of its outer voxels.
inline HOST_DEVICE Bounds bounds_of(Extent size) {
  constexpr Position kHalf = kVoxel / 2;
  return {{-kHalf, -kHalf, -kHalf},
          {size.x * kVoxel - kHalf, size.y * kVoxel - kHalf, size.z * kVoxel - kHalf}};
}

/// How many groups of `size` it takes to hold `count`.
inline HOST_DEVICE int groups_of(int size, int count) { return (count + size - 1) / size; }
