#include "workbook/picture.hpp"

#include <fstream>
#include <stdexcept>

namespace wb {

void write_picture(const std::string& path, const std::vector<uint8_t>& pixels, int width,
                   int height) {
  constexpr int kHeaderBytes = 54;
  const size_t channels = pixels.size() / width / height;
  const int row_bytes = (3 * width + 3) / 4 * 4;

  std::string file = "BM";
  const int planes_and_depth = 1 | 24 << 16;
  for (const int field : {kHeaderBytes + row_bytes * height, 0, kHeaderBytes, 40, width, height,
                          planes_and_depth, 0, 0, 0, 0, 0, 0}) {
    for (int shift = 0; shift < 32; shift += 8) file += static_cast<char>(field >> shift);
  }
  // Rows go from the bottom up, and colors from blue to red.
  for (size_t y = height; y-- > 0;) {
    for (int x = 0; x < width; ++x) {
      for (const size_t color : {2, 1, 0}) {
        file += static_cast<char>(pixels[(y * width + x) * channels + color % channels]);
      }
    }
    file.append(row_bytes - 3 * width, '\0');
  }
  if (!(std::ofstream(path, std::ios::binary) << file << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace wb
