// Resamples a file to cubic voxels of 2 mm.
#include <iostream>
#include <volresample/volresample.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw volresample::Error("Usage: isotropic INPUT OUTPUT");
  const volresample::Result result =
      volresample::resample_file(argv[1], argv[2], {.target = volresample::Spacing{{2, 2, 2}}});
  const auto [x, y, z] = result.to.voxels;
  std::cout << x << " x " << y << " x " << z << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
