#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "graph/FormatChoice.h"
#include "graph/Node.h"

namespace pixreco::detail {

/// An output of any format, opened for reading.
class StoredOutput {
 public:
  explicit StoredOutput(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  const OutputMetadata& metadata() const { return reader_->metadata; }
  const std::vector<StoredTable>& tables() const { return reader_->tables; }
  const std::vector<StoredEvent>& events() const { return reader_->events; }

  /// The rows are valid until that table is next read.
  AnyTable read(std::size_t event, std::size_t table);
  void copyEvent(std::size_t event, TableWriter& writer);

 private:
  std::filesystem::path path_;
  std::unique_ptr<TableReader> reader_;
  std::vector<HostStorage> rows_;
};

}  // namespace pixreco::detail
