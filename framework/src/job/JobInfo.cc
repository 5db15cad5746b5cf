#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <cstring>

#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Setting.h>

#include "base/OutputPaths.h"

namespace pixreco {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view wildcards = "*?[";

std::string literally(const std::string& text) {
  std::string pattern;
  for (const char letter : text) {
    if (letter == '\\' || wildcards.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::vector<fs::path> matches(const fs::path& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<fs::path> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::ranges::sort(paths, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return paths;
}

}  // namespace

fs::path JobInfo::dataPath(const fs::path& name) const {
  if (name.is_absolute()) return name;
  if (!facts_.data) throw ConfigurationError(fmt::format("give the folder for {} with --data DIR", name.string()));
  return *facts_.data / name;
}

fs::path JobInfo::inputPath(const fs::path& name) const { return facts_.inputs.emplace_back(dataPath(name)); }

std::vector<fs::path> JobInfo::inputPaths(const std::vector<std::string>& names) const {
  if (names.empty()) throw ConfigurationError("the list of input files is empty");
  std::vector<fs::path> paths;
  for (const std::string& name : names) {
    const fs::path path = dataPath(name);
    std::vector<fs::path> found = {path};
    if (std::error_code none; name.find_first_of(wildcards) != std::string::npos && !fs::exists(path, none))
      found = matches(fs::path(literally(facts_.data.value_or(""))) / name);
    if (found.empty()) throw std::runtime_error(fmt::format("{}: no file matches this pattern", path.string()));
    paths.insert(paths.end(), found.begin(), found.end());
  }
  for (const fs::path& path : paths) {
    if (std::error_code none; fs::exists(detail::incompleteMarkOf(path), none)) noteIncomplete(path);
  }
  facts_.inputs.insert(facts_.inputs.end(), paths.begin(), paths.end());
  return paths;
}

fs::path JobInfo::pathForShard(fs::path path) const {
  return path.replace_filename(path.stem().string() + facts_.shardName + path.extension().string());
}

}  // namespace pixreco
