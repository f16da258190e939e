// Pieces are compressed side by side. Each ends on a byte's boundary and refers to nothing before
// it, so together they are one ordinary gzip member.
#include "files/output_stream.hpp"

#include <zlib.h>

#include <algorithm>

#include "files/names.hpp"

namespace volresample {
namespace {

constexpr size_t kPieceBytes = 256 << 10;
constexpr int kPiecesPerThread = 4;

struct Piece {
  std::span<const std::byte> plain;
  std::vector<std::byte> packed{};
  uint64_t checksum = 0;
};

void pack(Piece& piece) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  constexpr size_t kFlushMarkerBytes = 16;  // deflateBound leaves the marker out.
  piece.packed.resize(deflateBound(&stream, piece.plain.size()) + kFlushMarkerBytes);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(piece.plain.data()));
  stream.avail_in = piece.plain.size();
  stream.next_out = reinterpret_cast<Bytef*>(piece.packed.data());
  stream.avail_out = piece.packed.size();
  piece.checksum = crc32(0, stream.next_in, stream.avail_in);
  if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.avail_out == 0) throw Error("zlib failed.");
  piece.packed.resize(stream.total_out);
}

}  // namespace

OutputStream::OutputStream(const Path& path, int threads)
    : file_(path), compressed_(has_ending(path, ".gz")), threads_(threads) {
  constexpr uint8_t kGzipHeader[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xff};
  if (compressed_) file_.append(std::as_bytes(std::span(kGzipHeader)));
}

void OutputStream::write(std::span<const std::byte> bytes) {
  if (!compressed_) return file_.append(bytes);
  length_ += bytes.size();
  while (!bytes.empty()) {
    std::vector<Piece> pieces;
    while (!bytes.empty() && std::ssize(pieces) < kPiecesPerThread * threads_) {
      pieces.push_back({bytes.first(std::min(bytes.size(), kPieceBytes))});
      bytes = bytes.subspan(pieces.back().plain.size());
    }
    parallel_for(std::ssize(pieces), threads_, [&](int64_t i) { pack(pieces[i]); });
    for (const Piece& piece : pieces) {
      file_.append(piece.packed);
      checksum_ = crc32_combine(checksum_, piece.checksum, std::ssize(piece.plain));
    }
  }
}

void OutputStream::commit() {
  if (compressed_) {
    std::vector<uint8_t> ending{3, 0};  // An empty last block.
    for (const uint64_t number : {checksum_, length_}) {
      for (int shift = 0; shift < 32; shift += 8) ending.push_back(number >> shift);
    }
    file_.append(std::as_bytes(std::span(ending)));
  }
  file_.commit();
}

}  // namespace volresample
