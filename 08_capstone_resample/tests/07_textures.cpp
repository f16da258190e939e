#include "volumes.hpp"
#include "with_libraries.hpp"

namespace {

TEST_F(Correctness, AsNearAsEightBitsAllow) {
  const wb::Stream stream;
  double largest = 0;
  for (const Shape& shape : kShapes) {
    const Volumes volumes{{1, shape.from, shape.to}};
    wb::run(describe(volumes.shape), [&] {
      const Texture texture = make_texture(volumes.in.data(), shape.from, stream.get());
      if (texture.array == nullptr) wb::reject({"wrong-result", "make_texture makes no array."});
      resample_texture(texture.object, volumes.out.data(), shape.to, volumes.map, stream.get());
      CUDA_CHECK(cudaStreamSynchronize(stream.get()));
      CUDA_CHECK(cudaDestroyTextureObject(texture.object));
      CUDA_CHECK(cudaFreeArray(texture.array));
    });
    volumes.expect_resampled(kTextureTolerance);
    const std::vector<float> got = volumes.out.download();
    const wb::Reference exact =
        expected_values(volumes.shape, volumes.in.host(), as_affine(volumes.map));
    for (size_t n = 0; n < got.size(); ++n)
      largest = std::max(largest, std::abs(got[n] - exact[n].value));
  }
  wb::show(wb::text("The largest error is ", largest, ", on inputs between -1 and 1."));
}

}  // namespace
