#include "StoredOutput.h"

#include <fmt/format.h>

namespace pixreco::detail {

namespace fs = std::filesystem;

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
