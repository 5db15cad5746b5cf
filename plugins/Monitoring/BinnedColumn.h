#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <pixreco/DataFormats/table/Table.h>
#include <pixreco/framework/Axis.h>
#include <pixreco/framework/Setting.h>

namespace pixreco::monitoring {

/// A column and its bins: `{column: charge, bins: 100, low: 0, high: 1e5}` or `{column: pt, edges: [1, 2, 5]}`.
struct BinnedColumn {
  static BinnedColumn read(const Setting& setting);
  std::string text() const;

  /// The bins, titled with the column's name and unit.
  Axis axisFor(const ColumnInfo& info) const;

  std::string column;
  Axis bins;
};

/// The index of the column with this name, if the table has one.
std::optional<std::size_t> columnNamed(const TableInfo& table, const std::string& name);

/// What to say if it has none.
std::string noSuchColumn(const TableInfo& table, const std::string& name);

}  // namespace pixreco::monitoring
