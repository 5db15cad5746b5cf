#include "TableFile.h"

#include <fmt/format.h>

#include <limits>

#include "CsvFormat.h"

namespace pixreco::csv {
namespace {

template <class T>
T valueOf(const TextTable& text, const TextTable::Column& column) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    const std::optional<T> value = text.exact<T>(column);
    if (!value) text.fail(fmt::format("{} is no number of its type, {}", column.name, nameOf(detail::columnType<T>())));
    return *value;
  } else if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(text.signedWhole(column, Limits::min(), Limits::max()));
  } else {
    return static_cast<T>(text.whole(column, Limits::max()));
  }
}

}  // namespace

TableFile::TableFile(const std::filesystem::path& path, const std::vector<std::string>& required)
    : path_(path), text_(path, required), event_(text_.column("event")) {}

bool TableFile::goTo(std::uint64_t row) {
  if (rowCount_ && row >= *rowCount_) return false;
  if (hasCurrentRow_ && row + 1 == nextRow_) return true;

  if (nextRow_ > 0) {
    const std::uint64_t known = index_.knownBefore(row);
    const bool mustGoBack = row < nextRow_;
    const bool canJumpAhead = known > nextRow_;
    if (mustGoBack || canJumpAhead) {
      text_.seek(index_.placeOf(known));
      nextRow_ = known;
    }
  }
  hasCurrentRow_ = false;
  for (; nextRow_ <= row; ++nextRow_) {
    if (!text_.next()) {
      rowCount_ = nextRow_;
      return false;
    }
    index_.offer(nextRow_, text_.position());
  }
  hasCurrentRow_ = true;
  return true;
}

std::optional<std::uint64_t> TableFile::eventIn(std::uint64_t row) {
  if (!goTo(row)) return std::nullopt;
  return text_.whole(event_, UINT64_MAX);
}

void TableFile::findColumns(const TableInfo& table) {
  std::vector<TextTable::Column> found;
  for (const ColumnInfo& column : table.columns) {
    found.push_back(text_.column(headerName(column)));
    if (!found.back().field) text_.failAt(1, fmt::format("the column {} is missing", column.name));
  }
  columns_ = std::move(found);
}

void TableFile::read(RowRange range, AnyTableBuilder rows, const std::vector<bool>& skipped) {
  if (range.count == 0) return;
  const TableInfo& table = rows.view().info();
  if (columns_.empty()) findColumns(table);
  rows.resize(range.count);
  for (std::uint64_t row = 0; row < range.count; ++row) {
    if (!goTo(range.first + row)) text_.fail("the file has shrunk");
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (skipped[i]) continue;
      visitType(table.columns[i].type, [&]<class T>(T) {
        T* values = reinterpret_cast<T*>(rows.bytes(i).data());
        values[row] = valueOf<T>(text_, columns_[i]);
      });
    }
  }
}

}  // namespace pixreco::csv
