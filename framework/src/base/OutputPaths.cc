#include "OutputPaths.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <random>

#include <pixreco/io/detail/Numbers.h>

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t randomDigits = 8;

/// A folder that does not exist counts as empty.
std::vector<fs::path> filesBeside(const fs::path& path) {
  std::error_code missing;
  return {fs::directory_iterator(folderOf(path), missing), fs::directory_iterator()};
}

/// A library may give punctuation in a name a meaning, as ROOT does with # and ?. So it is spelled out.
std::string temporaryPrefixFor(const fs::path& path) {
  std::string name;
  for (const char letter : path.filename().string()) {
    const bool isOdd =
        std::ispunct(static_cast<unsigned char>(letter)) != 0 && letter != '.' && letter != '-' && letter != '_';
    name += isOdd ? fmt::format("_{:02x}", int{letter}) : std::string(1, letter);
  }
  return "." + name + ".";
}

std::string partName(const fs::path& output, std::uint64_t part) {
  if (!output.has_filename()) return fmt::format("part-{:05}", part);
  return fmt::format("{}-{:05}{}", output.stem().string(), part, output.extension().string());
}

}  // namespace

fs::path folderOf(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

fs::path throughLink(const fs::path& path) {
  std::error_code error;
  const bool leadsSomewhere = fs::is_symlink(path, error) && fs::exists(path, error);
  return leadsSomewhere ? fs::canonical(path) : path;
}

fs::path temporaryPathFor(const fs::path& path, std::string_view suffix) {
  // The process id would not do, since it is the same in every container.
  const std::uint32_t random = std::random_device()();
  return path.parent_path() / fmt::format("{}{:0{}x}{}", temporaryPrefixFor(path), random, randomDigits, suffix);
}

std::vector<fs::path> temporaryFilesOf(const fs::path& path, std::string_view suffix) {
  const std::string prefix = temporaryPrefixFor(path);
  std::vector<fs::path> found;
  for (const fs::path& file : filesBeside(path)) {
    const std::string name = file.filename();
    const bool hasTheLength = name.size() == prefix.size() + randomDigits + suffix.size();
    if (hasTheLength && name.starts_with(prefix) && name.ends_with(suffix)) found.push_back(file);
  }
  return found;
}

fs::path unfinishedPathOf(const fs::path& output) {
  if (!output.has_filename()) return output / "unfinished/";
  return output.parent_path() / (output.stem().string() + ".unfinished" + output.extension().string());
}

fs::path partPath(const fs::path& output, std::uint64_t part) {
  const fs::path path = output.parent_path() / partName(output, part);
  return output.has_filename() ? path : path / "";
}

std::optional<std::uint64_t> partNumberOf(const fs::path& output, const fs::path& name) {
  const std::string stem = name.stem();
  const std::size_t dash = stem.rfind('-');
  if (dash == std::string::npos) return std::nullopt;
  const auto part = parseNumber<std::uint64_t>(stem.substr(dash + 1));
  if (!part || name != partName(output, *part)) return std::nullopt;
  return part;
}

std::vector<std::uint64_t> existingParts(const fs::path& output) {
  std::vector<std::uint64_t> parts;
  for (const fs::path& file : filesBeside(output)) {
    if (const auto part = partNumberOf(output, file.filename())) parts.push_back(*part);
  }
  std::ranges::sort(parts);
  return parts;
}

}  // namespace pixreco::detail
