#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <cstring>

#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Setting.h>

#include "MisplacedInput.h"
#include "base/JobFiles.h"
#include "base/OutputPaths.h"

namespace pixreco {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view wildcards = "*?[";

/// A pattern that matches just this text.
std::string escapeWildcards(const std::string& text) {
  std::string pattern;
  for (const char letter : text) {
    if (letter == '\\' || wildcards.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::vector<fs::path> filesMatching(const fs::path& pattern) {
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
  if (facts_.data) return *facts_.data / name;
  std::error_code missing;
  const char* advice = fs::is_regular_file(name, missing) ? "; the current folder has it, so --data . finds it" : "";
  throw ConfigurationError(fmt::format("give the folder for {} with --data DIR{}", name.string(), advice));
}

fs::path JobInfo::inputPath(const fs::path& name) const {
  fs::path path = dataPath(name);
  facts_.files->inputs.push_back(path);
  return path;
}

std::vector<fs::path> JobInfo::inputPaths(const std::vector<std::string>& names) const {
  if (names.empty()) throw ConfigurationError("the list of input files is empty");
  std::error_code missing;
  std::vector<fs::path> paths;
  for (const std::string& name : names) {
    const fs::path path = dataPath(name);
    const bool isPattern = name.find_first_of(wildcards) != std::string::npos && !fs::exists(path, missing);
    if (!isPattern) {
      paths.push_back(path);
      continue;
    }
    const fs::path folder = escapeWildcards(facts_.data.value_or(""));
    const std::vector<fs::path> found = filesMatching(folder / name);
    if (found.empty()) {
      const std::string advice = filesMatching(name).empty() ? "" : detail::adviceOnMisplaced(name);
      throw std::runtime_error(fmt::format("{}: no file matches this pattern{}", path.string(), advice));
    }
    paths.insert(paths.end(), found.begin(), found.end());
  }
  for (const fs::path& path : paths) {
    facts_.files->inputs.push_back(path);
    if (fs::exists(detail::incompleteMarkOf(path), missing)) noteIncomplete(path);
  }
  return paths;
}

void JobInfo::noteIncomplete(const fs::path& input) const { facts_.files->incompleteInputs.push_back(input); }

const std::vector<fs::path>& JobInfo::inputs() const { return facts_.files->inputs; }

fs::path JobInfo::pathForShard(fs::path path) const {
  if (facts_.shardName.empty()) return path;
  // A folder such as skim/ gets a subfolder such as skim/shard0of4/.
  if (!path.has_filename()) return path / facts_.shardName / "";
  return path.replace_filename(
      fmt::format("{}-{}{}", path.stem().string(), facts_.shardName, path.extension().string()));
}

}  // namespace pixreco
