#include "files/descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace volresample {

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  std::swap(name_, other.name_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor Descriptor::for_reading(const Path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
  struct stat status {};
  if (file.number_ < 0 || fstat(file.number_, &status) != 0)
    fail_with_errno("Cannot open " + file.name_);
  if (!S_ISREG(status.st_mode)) throw Error(file.name_ + " is not a regular file.");
  return file;
}

Descriptor Descriptor::scratch(const Path& folder) {
  std::string name = folder / ".volresample-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC), "a scratch file in " + folder.string());
  if (file.number_ < 0) fail_with_errno("Cannot make " + file.name_);
  unlink(name.c_str());
  return file;
}

uint64_t Descriptor::size() const {
  struct stat status {};
  if (fstat(number_, &status) != 0) fail_with_errno("Cannot read " + name_);
  return status.st_size;
}

void Descriptor::read_at(uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(number_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_with_errno("Cannot read " + name_);
    if (got == 0) throw Error(name_ + " was truncated while it was being read.");
    offset += got;
    bytes = bytes.subspan(got);
  }
}

void Descriptor::append(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail_with_errno("Cannot write " + name_);
    bytes = bytes.subspan(written);
  }
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace volresample
