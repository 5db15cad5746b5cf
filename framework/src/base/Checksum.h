#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace pixreco::detail {

/// The SHA-256 checksum, as sha256sum prints it.
std::string checksumOf(std::string_view bytes);
/// The same of a file, or of its first bytes.
std::string checksumOfFile(const std::filesystem::path& path, std::uint64_t mostBytes = UINT64_MAX);

}  // namespace pixreco::detail
