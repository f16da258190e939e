#include "rivals.hpp"
#include "tests/exact.hpp"
#include "with_libraries.hpp"

namespace solution {
#include "08_capstone_resample/07_textures.cu"
}

/// The textures are made beforehand, so the copy into their layout is not timed.
void wb::run_benchmark() {
  for (const Case& work : kCases) {
    const Arena arena(work);
    const Batch<float> batch = arena.batch();
    std::vector<Texture> textures;
    const auto entry = [&](Role role, const char* name, auto* make, auto* resample) {
      const size_t first = textures.size();
      for (int i = 0; i < batch.count && (role != Role::yours || timing_yours()); ++i) {
        textures.push_back(make(batch.in + i * batch.from.voxels(), batch.from, nullptr));
      }
      const auto run = [&, first, resample] {
        for (int i = 0; i < batch.count; ++i) {
          resample(textures[first + i].object, batch.out + i * batch.to.voxels(), batch.to,
                   arena.scaling(), nullptr);
        }
      };
      return Contestant{role, name, run, [&] { return arena.verify(kTextureTolerance); }};
    };
    arena.hold({.contestants = {arena.entry(Role::naive, "eight loads", rival::resample_at_once),
                                entry(Role::yours, "yours", make_texture, resample_texture),
                                entry(Role::solution, "solution", solution::make_texture,
                                      solution::resample_texture)},
                .device_time_only = true});
    for (const Texture& texture : textures) {
      CUDA_CHECK(cudaDestroyTextureObject(texture.object));
      CUDA_CHECK(cudaFreeArray(texture.array));
    }
  }
}
