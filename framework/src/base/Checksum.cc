#include "Checksum.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>
#include <system_error>

namespace pixreco::detail {

std::string checksumOf(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string checksumOfFile(const std::filesystem::path& path, std::uint64_t mostBytes) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path.string() + ": cannot read");
  std::string bytes(std::min<std::uint64_t>(std::filesystem::file_size(path), mostBytes), '\0');
  file.read(bytes.data(), std::ssize(bytes));
  if (!file) throw std::runtime_error(fmt::format("{}: cannot read", path.string()));
  return checksumOf(bytes);
}

}  // namespace pixreco::detail
