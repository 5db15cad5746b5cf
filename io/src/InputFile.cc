#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include <pixreco/io/InputFile.h>

namespace pixreco {

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)), file_(nullptr, std::fclose) {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) fail("cannot read: " + error.message());
  if (size_ == 0) fail("the file is empty");
  file_.reset(std::fopen(path_.c_str(), "rb"));
  if (!file_) fail(fmt::format("cannot read: {}", std::strerror(errno)));
}

void InputFile::readInto(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count == 0) failAt(offset, "cannot read: the file has shrunk");
    if (count < 0) failAt(offset, fmt::format("cannot read: {}", std::strerror(errno)));
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void InputFile::require(std::uint64_t offset, std::uint64_t bytes, const char* what) const {
  const std::uint64_t bytesLeft = offset < size_ ? size_ - offset : 0;
  if (bytes <= bytesLeft) return;
  failAt(offset, fmt::format("{} would take {} bytes, but the file ends after {} more", what, bytes, bytesLeft));
}

void InputFile::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("{}: {}", path_.string(), cause));
}

void InputFile::failAt(std::uint64_t offset, std::string_view cause) const {
  fail(fmt::format("byte {}: {}", offset, cause));
}

InputFiles::InputFiles(std::vector<std::filesystem::path> paths) : paths_(std::move(paths)) {
  for (const std::filesystem::path& path : paths_) starts_.push_back(starts_.back() + InputFile(path).size());
}

std::optional<std::filesystem::path> InputFiles::next() {
  if (given_ == paths_.size()) return std::nullopt;
  ++given_;
  return paths_[given_ - 1];
}

double InputFiles::progress(std::uint64_t bytesOfLatest) const {
  if (given_ == 0) return 0;
  return static_cast<double>(starts_[given_ - 1] + bytesOfLatest) / static_cast<double>(starts_.back());
}

}  // namespace pixreco
