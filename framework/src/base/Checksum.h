#pragma once

#include <filesystem>
#include <string>

namespace pixreco::detail {

/// SHA-256, as sha256sum prints it.
std::string checksumOf(std::string_view bytes);
std::string checksumOfFile(const std::filesystem::path& path, std::uint64_t mostBytes = UINT64_MAX);

}  // namespace pixreco::detail
