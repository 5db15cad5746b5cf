#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "ColumnReader.h"

namespace pixreco::hdf5 {

/// Any number of threads may read at once; they take turns.
class Hdf5Reader : public TableReader {
 public:
  explicit Hdf5Reader(const std::filesystem::path& path);

  std::size_t countEvents() const override { return eventCount_; }
  StoredEvent eventAt(std::size_t index) override;
  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override;
  void skipColumn(std::size_t table, std::size_t column) override;

  std::uint64_t rowsIn(std::size_t event, std::size_t table);

 private:
  struct IdReaders {
    ColumnReader run, luminosityBlock, event, position;
  };
  struct TableReaders {
    ColumnReader offsets;
    std::vector<std::optional<ColumnReader>> columns = {};  // empty where a column is skipped
  };
  struct RowRange {
    std::uint64_t first, count;
  };

  void openIds();
  void openTable(const StoredTable& table);
  void checkOffsets(TableReaders& table) const;
  RowRange rangeOf(std::size_t event, std::size_t table);

  ReadableFile file_;
  std::size_t eventCount_ = 0;
  std::mutex mutex_;
  std::optional<IdReaders> ids_;
  std::vector<TableReaders> readers_;
};

}  // namespace pixreco::hdf5
