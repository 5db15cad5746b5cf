#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "Node.h"

namespace pixreco::detail {

/// A path without any ending is HDF5, unless it is a folder.
std::string withDefaultSuffix(const std::string& path);

/// The format that takes the path. Throws a ConfigurationError that says which there are.
const ModuleType& formatFor(const std::string& path);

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
