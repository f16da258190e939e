#include <cmath>

#include "01_fundamentals.hpp"
#include "many_threads.hpp"
#include "workbook/picture.hpp"

namespace {

/// Three overlapping discs of red, green and blue light, over a gradient.
std::vector<uint8_t> test_card(int width, int height) {
  std::vector<uint8_t> rgb;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (const double angle : {-1.57, 0.52, 2.62}) {
        const double distance = std::hypot(x - width * 0.5 - height * 0.18 * std::cos(angle),
                                           y - height * 0.54 - height * 0.18 * std::sin(angle));
        rgb.push_back(distance < height * 0.3 ? 255 : 90 * x / width);
      }
    }
  }
  return rgb;
}

void check(const std::vector<uint8_t>& pixels, int width, int height, bool save = false) {
  const wb::Input rgb(pixels);
  const wb::Output<uint8_t> grey(pixels.size() / 3);
  wb::run(wb::text("width = ", width, ", height = ", height),
          [&] { to_grayscale(rgb.data(), grey.data(), width, height); });
  if (save) {
    wb::write_picture(wb::artifact_path("color.bmp"), pixels, width, height);
    wb::write_picture(wb::artifact_path("grey.bmp"), grey.download(), width, height);
    wb::show("The picture:  " + wb::artifact_path("color.bmp"));
    wb::show("Your result:  " + wb::artifact_path("grey.bmp"));
  }

  wb::Reference expected;
  for (size_t i = 0; i < pixels.size(); i += 3) {
    const double brightness = 0.299 * pixels[i] + 0.587 * pixels[i + 1] + 0.114 * pixels[i + 2];
    expected.push_back({brightness, 0.5 + wb::rounding_error(5, 256)});
  }
  wb::expect(wb::compare("grey", grey.download(), expected, width));
  wb::expect_unchanged("rgb", rgb);
}

TEST_F(Correctness, APictureToLookAt) { check(test_card(300, 201), 300, 201, true); }

TEST_F(Correctness, RandomPixels) {
  for (const auto& [width, height] :
       {std::pair{1, 1}, {33, 70}, {1100, 2}, {3, 1100}, {0, 4}, {4, 0}}) {
    check(wb::random_bytes(size_t{3} * width * height), width, height);
  }
}

#ifdef WORKBOOK_ON_SIMULATOR
TEST_F(Efficiency, UsesManyThreads) {
  const wb::Input rgb(test_card(128, 128));
  const wb::Output<uint8_t> grey(rgb.size() / 3);
  const wb::Profile profile("width = height = 128",
                            [&] { to_grayscale(rgb.data(), grey.data(), 128, 128); });
  require_many_threads(profile);
}
#endif

}  // namespace
