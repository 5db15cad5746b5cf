#include "OutputPaths.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include <pixreco/framework/Setting.h>

namespace pixreco::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporarySuffix = ".partial";
constexpr std::size_t randomDigits = 8;

std::vector<fs::path> beside(const fs::path& path) {
  std::error_code none;
  return {fs::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", none), {}};
}

}  // namespace

void checkReplaceable(const fs::path& path, const JobInfo& job, bool forced) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::exists(status)) return;
  const auto refuse = [&](const char* why) { throw ConfigurationError(fmt::format("{}: {}", path.string(), why)); };
  for (const fs::path& input : factsOf(job).inputs) {
    if (fs::equivalent(input, path, error)) refuse("the job reads this file, so it cannot write it");
  }
  if (!fs::is_regular_file(status)) refuse("this exists and is not a plain file");
  if (!forced) refuse("the file exists; --force replaces it");
}

fs::path temporaryPathFor(const fs::path& path) {
  // Not the process id, which is the same in every container.
  return path.parent_path() /
         fmt::format(".{}.{:0{}x}{}", path.filename().string(), std::random_device()(), randomDigits, temporarySuffix);
}

std::vector<fs::path> leftoversOf(const fs::path& path) {
  std::vector<fs::path> files = beside(path);
  std::erase_if(files, [&](const fs::path& file) {
    const std::string name = file.filename();
    const std::size_t tail = 1 + randomDigits + temporarySuffix.size();
    if (!name.starts_with('.') || !name.ends_with(temporarySuffix) || name.size() <= tail + 1) return true;
    return name.substr(1, name.size() - 1 - tail) != path.filename();
  });
  return files;
}

fs::path partPath(const fs::path& path, std::uint64_t part) {
  if (!path.has_filename()) return path / fmt::format("part-{:05}/", part);
  return path.parent_path() / fmt::format("{}-{:05}{}", path.stem().string(), part, path.extension().string());
}

std::vector<std::uint64_t> existingParts(const fs::path& path) {
  std::vector<std::uint64_t> parts;
  for (const fs::path& file : beside(path)) {
    const std::string stem = file.stem();
    const std::uint64_t part = std::strtoull(stem.c_str() + (stem.rfind('-') + 1), nullptr, 10);
    const fs::path expected = partPath(path, part);
    if (file.filename() == (expected.has_filename() ? expected : expected.parent_path()).filename())
      parts.push_back(part);
  }
  std::ranges::sort(parts);
  return parts;
}

}  // namespace pixreco::detail
