#pragma once

#include <pixreco/framework/OutputFormat.h>
#include <pixreco/io/TextTable.h>

#include "SparseIndex.h"

namespace pixreco::csv {

/// Adjacent rows of a file. Rows count from 0, after the header.
struct RowRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// A CSV file with an `event` column, whose rows can be read in any order. They are fastest in rising order.
class TableFile {
 public:
  explicit TableFile(const std::filesystem::path& path, const std::vector<std::string>& required = {"event"});

  const std::filesystem::path& path() const { return path_; }
  const TextTable& text() const { return text_; }

  /// Makes a row the current one of text(). Returns false if the file ends before it.
  bool goTo(std::uint64_t row);

  /// The event number in a row, or nothing if the file ends before it.
  std::optional<std::uint64_t> eventIn(std::uint64_t row);

  /// Fills the columns that are not `skipped`, which are found by their names.
  void read(RowRange range, AnyTableBuilder rows, const std::vector<bool>& skipped);

 private:
  void findColumns(const TableInfo& table);

  std::filesystem::path path_;
  TextTable text_;
  TextTable::Column event_;
  std::vector<TextTable::Column> columns_;  // those of the table, from the first read() on
  SparseIndex<TextTable::Position> index_;
  std::uint64_t nextRow_ = 0;
  std::optional<std::uint64_t> rowCount_;  // known once the end has been met
  bool hasCurrentRow_ = false;
};

}  // namespace pixreco::csv
