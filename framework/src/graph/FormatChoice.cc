#include "FormatChoice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

namespace pixreco::detail {

namespace fs = std::filesystem;

std::string withDefaultSuffix(const std::string& path) {
  if (!fs::path(path).has_filename() || fs::path(path).has_extension()) return path;
  std::error_code error;
  return path + (fs::is_directory(path, error) ? "/" : ".h5");
}

const ModuleType& formatFor(const std::string& path) {
  if (const ModuleType* type = findFormatType(path)) return *type;
  if (path.ends_with(".root")) {
    throw ConfigurationError(fmt::format(
        "'{}' needs the ROOT plugin, which is built only where ROOT 6.36 or later is found. Build pixreco again with "
        "ROOT on the path, or in the conda environment of its environment.yml. Or write HDF5, and convert that "
        "in Python with pixreco.to_root",
        path));
  }
  std::vector<std::string> suffixes;
  for (const ModuleType* type : allModuleTypes()) {
    if (!type->suffixes.empty()) suffixes.push_back(fmt::format("'{}' ({})", type->suffixes.front(), type->name));
  }
  throw ConfigurationError(
      fmt::format("no output format takes '{}': the path must end in {}", path, fmt::join(suffixes, " or ")));
}

}  // namespace pixreco::detail
