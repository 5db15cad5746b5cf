#include <algorithm>
#include <string_view>

#include <pixreco/DataFormats/table/AnyTable.h>

namespace pixreco {

bool isSameTable(const TableInfo& a, const TableInfo& b) {
  return std::string_view(a.name) == b.name &&
         std::ranges::equal(a.columns, b.columns, [&](const ColumnInfo& x, const ColumnInfo& y) {
           return x.type == y.type && (a.isNumber() || std::string_view(x.name) == y.name);
         });
}

}  // namespace pixreco
