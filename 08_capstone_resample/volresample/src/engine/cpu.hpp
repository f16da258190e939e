/// @file
/// The CPU as a processor for steps.hpp.
#pragma once

#include <algorithm>

#include "engine/cpu_loops.hpp"

namespace volresample {

struct Cpu {
  int threads;

  using Floats = std::unique_ptr<float[]>;

  struct Linear {
    float operator()(const float* volume, Extent size, Point point) const {
      const Taps x = taps_at(point.x, size.x);
      const Taps y = taps_at(point.y, size.y);
      const Taps z = taps_at(point.z, size.z);
      const auto within = [&](int k) {
        const float* top = volume + size.index(0, y.low, k);
        const float* bottom = volume + size.index(0, y.high, k);
        return blend(blend(top[x.low], top[x.high], x.weight),
                     blend(bottom[x.low], bottom[x.high], x.weight), y.weight);
      };
      return blend(within(z.low), within(z.high), z.weight);
    }
  };

  /// It gives the GPU's answer, also at ties, but leaves early where that pays on a CPU.
  struct Vote {
    template <typename Label>
    Label operator()(const Label* volume, Extent size, Point point) const {
      const std::array taps{taps_at(point.x, size.x), taps_at(point.y, size.y),
                            taps_at(point.z, size.z)};
      std::array<Label, 8> labels{};
      for (int corner = 0; corner < 8; ++corner) {
        const auto at = [&](int axis) {
          return (corner >> axis & 1) != 0 ? taps[axis].high : taps[axis].low;
        };
        labels[corner] = volume[size.index(at(0), at(1), at(2))];
      }
      if (std::ranges::count(labels, labels[0]) == 8) return labels[0];

      std::array<uint64_t, 8> votes{};  // A label's are kept at the last corner that has it.
      for (int corner = 0; corner < 8; ++corner) {
        int last = 7;
        while (labels[last] != labels[corner]) --last;
        votes[last] += whole_share(taps[0], corner & 1) * whole_share(taps[1], corner >> 1 & 1) *
                       whole_share(taps[2], corner >> 2);
      }
      return labels[std::max_element(votes.rbegin(), votes.rend()).base() - 1 - votes.begin()];
    }
  };

  static Floats allocate(size_t count) { return std::make_unique_for_overwrite<float[]>(count); }
  void convolve(const Batch<float>& batch, const Pass& pass) const {
    convolve_on_cpu(batch, pass, threads);
  }
  void scale(const Batch<float>& batch, const Scaling& map) const {
    scale_on_cpu(batch, map, threads);
  }

  template <typename T, typename Sampler>
  void sample(Batch<T> batch, Affine map, Bounds inside, T fill, Sampler sampler) const {
    parallel_for(int64_t{batch.count} * batch.to.z, threads, [=](int64_t slice) {
      const Extent from = batch.from;
      const Extent to = batch.to;
      const T* __restrict in = batch.in + slice / to.z * from.voxels();
      T* __restrict out = batch.out + slice * to.slice();
      for (int j = 0; j < to.y; ++j) {
        for (int i = 0; i < to.x; ++i) {
          const Point point = map.at(i, j, static_cast<int>(slice % to.z));
          *out++ = inside.contains(point) ? sampler(in, from, point) : fill;
        }
      }
    });
  }
};

}  // namespace volresample
