#include "StoredOutput.h"

#include <fmt/format.h>

namespace pixreco::detail {

namespace fs = std::filesystem;

std::unique_ptr<TableReader> openReader(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw std::runtime_error(fmt::format("{}: cannot read: {}", path.string(), error.message()));
  // The format of a folder is chosen by the slash at its end.
  const fs::path spelled = fs::is_directory(status) ? path / "" : path;
  const std::unique_ptr<Module> format = formatFor(spelled).create();
  return static_cast<const OutputFormat&>(*format).open(path);
}

StoredOutput::StoredOutput(const fs::path& path) : path_(path), reader_(openReader(path)) {
  // A reader may check its events only when it counts them, and a damaged output must be refused here.
  eventCount_ = reader_->countEvents();
  for (const StoredTable& table : tables()) rows_.emplace_back(table.info());
}

void StoredOutput::checkIndex(const char* what, std::size_t index, std::size_t count) const {
  if (index >= count) throw std::out_of_range(fmt::format("{}: it has no {} {}", path_.string(), what, index));
}

StoredEvent StoredOutput::event(std::size_t index) {
  checkIndex("event", index, eventCount());
  return reader_->eventAt(index);
}

void StoredOutput::skipColumn(std::size_t table, std::size_t column) {
  checkIndex("table", table, tables().size());
  checkIndex("column", column, tables()[table].info().columns.size());
  reader_->skipColumn(table, column);
}

AnyTable StoredOutput::read(std::size_t event, std::size_t table) {
  checkIndex("event", event, eventCount());
  checkIndex("table", table, tables().size());
  const AnyTableBuilder rows(rows_[table]);
  rows.resize(0);
  reader_->read(event, table, rows);
  return rows.view();
}

void StoredOutput::copyEvent(std::size_t index, TableWriter& writer) {
  std::vector<AnyTable> all;
  all.reserve(rows_.size());
  for (std::size_t table = 0; table < rows_.size(); ++table) all.push_back(read(index, table));
  writer.write(event(index), all);
  // Of the many outputs that merge has open, only one at a time needs memory for an event.
  for (HostStorage& storage : rows_) storage.clear();
}

}  // namespace pixreco::detail
