#include "rivals.hpp"

#include <cuda_pipeline.h>

#include <algorithm>
#include <type_traits>

#include "tests/exact.hpp"
#include "tests/kernels.hpp"
#include "workbook/device_errors.cuh"

namespace by_slices {
#include "08_capstone_resample/01_per_slice.cu"
}
namespace at_once {
#include "08_capstone_resample/03_one_launch.cu"
}
namespace tuned {
#include "08_capstone_resample/09_tuned.cu"
}

void rival::resample_by_slices(Batch<float> batch, Scaling map, cudaStream_t stream) {
  by_slices::resample_by_slices(batch, map, stream);
}

void rival::resample_at_once(Batch<float> batch, Scaling map, cudaStream_t stream) {
  at_once::resample_at_once(batch, map, stream);
}

void rival::resample_tuned(Batch<float> batch, Scaling map, cudaStream_t stream) {
  tuned::resample_tuned(batch, map, stream);
}

static Case fitted(Case work) {
  // The arrays, the floor's two, and the exact result.
  work.count = wb::fit(work.count, 8 * work.from.voxels() + 16 * work.to.voxels());
  return work;
}

Arena::Arena(Case work, double degrees)
    : work_(fitted(work)),
      map_(degrees == 0 ? as_affine(scaling()) : turned(work.from, work.to, degrees)),
      in_(wb::random_floats(work_.count * work.from.voxels())),
      out_(work_.count * work.to.voxels()),
      exact_(out_.size()) {
  write_exact_values(batch(), map_, bounds_of(work.from), 0, exact_.data());
}

wb::Contestant Arena::entry(wb::Role role, const char* name, const Resampler& resample) const {
  return {role, name, [this, resample] { resample(batch(), scaling(), nullptr); }};
}

wb::Mismatch Arena::verify(double tolerance) const {
  return wb::compare_on_device("out", out_, exact_, tolerance, tolerance);
}

void Arena::hold(wb::Contest settings) const {
  const wb::Input source(wb::random_floats((in_.size() + out_.size()) / 2));
  const wb::Output<float> copy(source.size());
  settings.contestants.push_back(
      {wb::Role::ceiling, "the same bytes copied",
       [&] {
         CUDA_CHECK(cudaMemcpy(copy.data(), source.data(), copy.bytes(), cudaMemcpyDeviceToDevice));
       },
       [&] { return wb::compare("copy", copy.download(), source.host()); }});
  if (!settings.target.empty()) settings.reference = settings.contestants.back().name;

  const auto sides = [](Extent size) { return wb::text(size.z, " x ", size.y, " x ", size.x); };
  settings.name =
      wb::text(work_.name, ", ", work_.count, " of ", sides(work_.from), " to ", sides(work_.to));
  settings.bytes = in_.bytes() + out_.bytes();
  settings.reset = [&] {
    out_.poison();
    copy.poison();
  };
  settings.verify = [&] { return verify(kBlendTolerance); };
  settings.relative_error = [&] { return wb::relative_error_of(out_, exact_); };
  wb::time_contest(settings);
}
