// The parameter `where` of RowFilter.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include <pixreco/DataFormats/table/Table.h>
#include <pixreco/framework/Setting.h>

namespace pixreco::filters {

/// Both ends are included.
struct Range {
  /// For a float the ends are rounded as the value was, so that a stored 0.1 is within [0.1, 0.1].
  PIXRECO_INLINE bool has(float value) const {
    return static_cast<float>(min) <= value && value <= static_cast<float>(max);
  }

  template <class Number>
  PIXRECO_INLINE bool has(Number value) const {
    return min <= static_cast<double>(value) && static_cast<double>(value) <= max;
  }

  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

/// The values that one column may have.
struct ColumnRange {
  std::string column;
  Range range;
};

struct ColumnRanges {
  static ColumnRanges read(const Setting& map);
  std::string text() const;

  std::vector<ColumnRange> all;
};

/// The index of the column that an entry of the map names. The entry takes the blame if the table has none.
std::uint32_t findColumn(const TableInfo& table, const Setting& entry);

}  // namespace pixreco::filters
