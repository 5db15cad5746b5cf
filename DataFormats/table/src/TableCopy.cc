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
  const auto areNotAlike = [](const ColumnInfo& left, const ColumnInfo& right) {
    return right.width != left.width || right.before != left.before + left.width;
  };
  auto first = table.columns.begin();
  while (first != table.columns.end()) {
    auto last = std::adjacent_find(first, table.columns.end(), areNotAlike);
    if (last == table.columns.end()) --last;
    const std::size_t width = first->width;
    const std::size_t columns = last - first + 1;
    gpu::copyLinesAsync(to.column(first->before, width), width * to.capacity, from.column(first->before, width),
                        width * from.capacity, width * from.rows, columns, stream);
    first = last + 1;
  }
}

}  // namespace pixreco::detail
