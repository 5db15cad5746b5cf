#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include <pixreco/io/detail/ScratchFile.h>

namespace pixreco::detail {
namespace {

std::string temporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

}  // namespace

ScratchFile::ScratchFile() : folder_(temporaryFolder()), file_(nullptr, std::fclose) {
  std::string name = folder_ + "/pixreco-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) fail();
  unlink(name.c_str());
  file_.reset(fdopen(descriptor, "w+b"));
  if (!file_) fail();
}

void ScratchFile::append(std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
  if (std::fflush(file_.get()) != 0) fail();
}

void ScratchFile::readInto(std::uint64_t offset, std::span<std::byte> bytes) const {
  const ssize_t count = pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (count != std::ssize(bytes)) fail();
}

std::string ScratchFile::path() const { return fmt::format("/proc/self/fd/{}", fileno(file_.get())); }

void ScratchFile::fail() const {
  throw std::runtime_error(
      fmt::format("{}: cannot use a temporary file: {}; set TMPDIR to another folder", folder_, std::strerror(errno)));
}

}  // namespace pixreco::detail
