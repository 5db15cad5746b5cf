#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "graph/FormatChoice.h"
#include "graph/Node.h"

namespace pixreco::detail {

/// Opens an output of any format for its metadata and the names of its tables, which is quick for any size.
std::unique_ptr<TableReader> openReader(const std::filesystem::path& path);

/// An output of any format, opened for reading by one thread. It is fastest when the events are taken in order.
class StoredOutput {
 public:
  explicit StoredOutput(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  const OutputMetadata& metadata() const { return reader_->metadata; }
  const std::vector<StoredTable>& tables() const { return reader_->tables; }

  std::size_t eventCount() const { return eventCount_; }
  StoredEvent event(std::size_t index);

  /// From now on, read() may leave this column's values undefined.
  void skipColumn(std::size_t table, std::size_t column);

  /// The rows are valid until that table is next read.
  AnyTable read(std::size_t event, std::size_t table);
  void copyEvent(std::size_t index, TableWriter& writer);

 private:
  void checkIndex(const char* what, std::size_t index, std::size_t count) const;

  std::filesystem::path path_;
  std::unique_ptr<TableReader> reader_;
  std::size_t eventCount_ = 0;
  std::vector<HostStorage> rows_;
};

}  // namespace pixreco::detail
