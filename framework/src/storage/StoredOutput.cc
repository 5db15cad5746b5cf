#include "StoredOutput.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
        "ROOT on the path, or in the conda environment of its environment.yml",
        path));
  }
  std::vector<std::string> suffixes;
  for (const ModuleType* type : allModuleTypes()) {
    if (!type->suffixes.empty()) suffixes.push_back(fmt::format("'{}' ({})", type->suffixes.front(), type->name));
  }
  throw ConfigurationError(
      fmt::format("no output format takes '{}': the path must end in {}", path, fmt::join(suffixes, " or ")));
}

StoredOutput::StoredOutput(const fs::path& path) : path_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw std::runtime_error(fmt::format("{}: cannot read: {}", path.string(), error.message()));
  const std::unique_ptr<Module> format = formatFor(fs::is_directory(status) ? path / "" : path).create();
  reader_ = static_cast<const OutputFormat&>(*format).open(path);
  for (const StoredTable& table : tables()) rows_.emplace_back(table.info());
}

AnyTable StoredOutput::read(std::size_t event, std::size_t table) {
  const AnyTableBuilder rows(rows_[table]);
  rows.resize(0);
  reader_->read(event, table, rows);
  return rows.view();
}

void StoredOutput::copyEvent(std::size_t event, TableWriter& writer) {
  std::vector<AnyTable> all;
  for (std::size_t table = 0; table < rows_.size(); ++table) all.push_back(read(event, table));
  writer.write(events()[event], all);
}

}  // namespace pixreco::detail
