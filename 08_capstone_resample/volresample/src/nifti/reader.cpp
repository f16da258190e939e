#include "nifti/reader.hpp"

#include <algorithm>
#include <cstring>
#include <iomanip>

#include "files/names.hpp"

namespace volresample {
namespace {

constexpr uint64_t kBestCompression = 1032;  // Of deflate, on any data.
constexpr size_t kBytesAtOnce = 1 << 16;

Path existing(const Path& companion) {
  if (std::error_code error; std::filesystem::exists(companion, error)) return companion;
  throw Error(text("The companion file ", companion.filename().string(), " does not exist."));
}

Path voxel_file(const Path& image, const Header& header) {
  if (!header.paired) return files_of(image).front();
  if (files_of(image).size() == 2) return existing(files_of(image).back());
  throw Error("The header is half of a pair, so its name must end in .hdr.");
}

std::string declared(const Header& header) {
  return text("The header declares ", sides(header.grid.size),
              header.frames() > 1 ? text(" x ", header.frames()) : "", " voxels, which take ",
              header.frames() * header.frame_bytes(), " bytes");
}

}  // namespace

Header read_header(const Path& image, Warnings& warnings) {
  const Path path = files_of(image).front();
  InputStream stream(path == image ? path : existing(path));
  std::byte bytes[kLongestHeader];
  const size_t size = stream.read(bytes);
  if (size < sizeof bytes) stream.finish();
  return parse_header({bytes, size}, warnings);
}

Reader::Reader(const Path& image, Warnings& warnings)
    : header_(read_header(image, warnings)),
      stream_(voxel_file(image, header_)),
      compressed_(stream_.is_compressed()) {
  const uint64_t needed = header_.offset + header_.frames() * header_.frame_bytes();
  const uint64_t size = stream_.file().size();
  // A plain .img may begin with the two bytes that mark gzip.
  if (header_.paired && size == needed && !has_ending(voxel_file(image, header_), ".gz"))
    compressed_ = false;
  if (compressed_ && needed / kBestCompression > size) {
    throw Error(text(declared(header_), ". A gzip file of ", size,
                     " bytes cannot hold them: it is truncated."));
  }
  if (!compressed_ && needed > size) {
    throw Error(text("The voxel data is truncated, or the dimensions are wrong. ",
                     declared(header_), "; the file holds ", size - std::min(size, header_.offset),
                     "."));
  }
  if (compressed_) stream_.skip(header_.offset);
}

void Reader::unpack(std::span<std::byte> bytes) {
  const size_t got = stream_.read(bytes);
  unpacked_ += got;
  if (got == bytes.size()) return;
  throw Error(text("The gzip stream is truncated: it ends in the middle of the voxel data. ",
                   declared(header_), "; it holds ", unpacked_, "."));
}

void Reader::next_frame(uint64_t memory, const Path& folder) {
  ++frame_;
  if (!compressed_) return;
  const uint64_t size = header_.frame_bytes();
  if (size <= memory) return unpack({in_memory_.reserve(size), size});
  scratch_ = Descriptor::scratch(folder);
  std::byte piece[kBytesAtOnce];
  for (uint64_t done = 0; done < size; done += sizeof piece) {
    const std::span some(piece, std::min<uint64_t>(sizeof piece, size - done));
    unpack(some);
    scratch_.append(some);
  }
}

void Reader::read_stored(uint64_t offset, std::span<std::byte> bytes) const {
  if (!compressed_) {
    stream_.file().read_at(header_.offset + frame_ * header_.frame_bytes() + offset, bytes);
  } else if (scratch_.number() >= 0) {
    scratch_.read_at(offset, bytes);
  } else {
    std::memcpy(bytes.data(), in_memory_.data() + offset, bytes.size());
  }
}

void Reader::read(const Box& box, Encoding as, bool exactly, std::byte* out, int threads) const {
  const Encoding stored = header_.encoding;
  const size_t width = size_of(stored.type);
  const auto read_run = [&](size_t first, size_t count, std::byte* to) {
    std::byte piece[kBytesAtOnce];
    for (size_t done = 0; done < count; done += sizeof piece / width) {
      const size_t some = std::min(sizeof piece / width, count - done);
      read_stored((first + done) * width, {piece, some * width});
      if (header_.swapped) swap_bytes(piece, stored.type, some);
      if (const auto lost = exactly ? first_lost(piece, stored, as, some) : std::nullopt) {
        throw Error(text("The label ", std::setprecision(17), *lost, " does not fit in ",
                         name_of(as.type), "."));
      }
      convert(piece, stored, to + done * size_of(as.type), as, some);
    }
  };

  const Extent whole = extent_of(header_.grid.size);
  const Extent part = extent_of(box.size);
  const int rows = part.x == whole.x ? part.y : 1;  // Whole rows follow each other in the file.
  parallel_for(part.z, threads, [&](int64_t slice) {
    const auto k = static_cast<int>(slice);
    for (int j = 0; j < part.y; j += rows) {
      read_run(whole.index(box.first[0], box.first[1] + j, box.first[2] + k),
               size_t{1} * rows * part.x, out + part.index(0, j, k) * size_of(as.type));
    }
  });
}

}  // namespace volresample
