#include "files/input_stream.hpp"

#include <fcntl.h>
#include <zlib.h>

#include <algorithm>

namespace volresample {

InputStream::InputStream(const Path& path)
    : file_(Descriptor::for_reading(path)),
      stream_(gzdopen(fcntl(file_.number(), F_DUPFD_CLOEXEC, 0), "rb"), gzclose) {
  if (!stream_) fail_with_errno("Cannot open " + path.string());
  gzbuffer(stream_.get(), 1 << 16);
}

bool InputStream::is_compressed() const { return gzdirect(stream_.get()) == 0; }

size_t InputStream::read(std::span<std::byte> bytes) {
  const size_t got = gzfread(bytes.data(), 1, bytes.size(), stream_.get());
  int status = Z_OK;
  const std::string message = gzerror(stream_.get(), &status);
  broke_off_ |= status == Z_BUF_ERROR;  // From 1.3.2 on, zlib forgets this at the next read.
  if (status == Z_OK || status == Z_BUF_ERROR) return got;
  // zlib names the descriptor first.
  const std::string cause = message.substr(message.find(' ') + 1);
  throw Error((status == Z_ERRNO ? "Reading failed: " : "The gzip stream is damaged: ") + cause +
              ".");
}

void InputStream::skip(uint64_t count) {
  std::byte unused[1 << 14];
  while (count > 0) {
    const size_t got = read({unused, std::min<uint64_t>(count, sizeof unused)});
    if (got == 0) return;
    count -= got;
  }
}

void InputStream::finish() {
  if (!is_compressed()) return;
  skip(UINT64_MAX);
  if (broke_off_) throw Error("The gzip stream is truncated: it ends before its checksum.");
}

}  // namespace volresample
