#include "files/png.hpp"

#include <zlib.h>

#include "files/atomic_file.hpp"

namespace volresample {
namespace {

using Octets = std::vector<uint8_t>;

void append_number(Octets& bytes, uint64_t number) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(number >> shift);
}

void append_chunk(Octets& file, std::string_view name, const Octets& contents) {
  append_number(file, contents.size());
  const size_t start = file.size();
  for (const char letter : name) file.push_back(letter);
  for (const uint8_t byte : contents) file.push_back(byte);
  append_number(file, crc32(0, &file[start], file.size() - start));
}

}  // namespace

void write_png(const Path& path, const std::vector<uint8_t>& pixels, int width) {
  Octets rows;
  for (size_t i = 0; i < pixels.size(); ++i) {
    if (i % width == 0) rows.push_back(0);  // This row has no filter.
    rows.push_back(pixels[i]);
  }
  uLongf size = compressBound(rows.size());
  Octets packed(size);
  if (compress(packed.data(), &size, rows.data(), rows.size()) != Z_OK) throw std::bad_alloc();
  packed.resize(size);

  Octets format;
  append_number(format, width);
  append_number(format, pixels.size() / width);
  format.push_back(8);  // Bits for each pixel. Four zeros follow: grey, and all methods plain.
  format.resize(format.size() + 4);
  Octets bytes{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
  append_chunk(bytes, "IHDR", format);
  append_chunk(bytes, "IDAT", packed);
  append_chunk(bytes, "IEND", {});

  AtomicFile file(path);
  file.append(std::as_bytes(std::span(bytes)));
  file.commit();
}

}  // namespace volresample
