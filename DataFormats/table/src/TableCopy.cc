#include <algorithm>

#include <pixreco/DataFormats/table/detail/TableCopy.h>

namespace pixreco::detail {

bool follows(const TableInfo& table, const Extent& first, const Extent& second) {
  const Extent afterFirst = first.slice(first.rows, 0);
  return std::ranges::all_of(table.columns, [&](const ColumnInfo& column) {
    return afterFirst.column(column.before, column.width) == second.column(column.before, column.width);
  });
}

void copyRows(const TableInfo& table, Extent to, Extent from) {
  for (const ColumnInfo& column : table.columns) {
    std::copy_n(from.column(column.before, column.width), std::size_t{from.rows} * column.width,
                to.column(column.before, column.width));
  }
}

void copyRowsAsync(const TableInfo& table, Extent to, Extent from, cudaStream_t stream) {
  // Neighbouring columns of one width are evenly spaced, so one call copies them all.
  for (auto column = table.columns.begin(); column != table.columns.end();) {
    const std::size_t width = column->width;
    const auto end = std::find_if(column, table.columns.end(), [&](const ColumnInfo& c) { return c.width != width; });
    gpu::copyLinesAsync(to.column(column->before, width), width * to.capacity, from.column(column->before, width),
                        width * from.capacity, width * from.rows, end - column, stream);
    column = end;
  }
}

}  // namespace pixreco::detail
