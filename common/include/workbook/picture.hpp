/// @file
/// Writes pictures in the BMP format, which every viewer opens.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wb {

/// `pixels` holds rows from the top down, with one byte per pixel (grey) or three (RGB).
void write_picture(const std::string& path, const std::vector<uint8_t>& pixels, int width,
                   int height);

}  // namespace wb
