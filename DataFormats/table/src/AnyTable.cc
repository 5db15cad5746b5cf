#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include <pixreco/DataFormats/table/AnyTable.h>

namespace pixreco {

std::string detail::describeDifference(const TableInfo& a, const TableInfo& b) {
  if (std::string_view(a.name) != b.name) return fmt::format("it is called {} and not {}", a.name, b.name);
  const std::size_t common = std::min(a.columns.size(), b.columns.size());
  for (std::size_t i = 0; i < common; ++i) {
    const ColumnInfo& ofA = a.columns[i];
    const ColumnInfo& ofB = b.columns[i];
    const bool sameName = a.isNumber() || std::string_view(ofA.name) == ofB.name;
    if (sameName && ofA.type == ofB.type) continue;
    return fmt::format("column {} is '{}' ({}) and not '{}' ({})", i + 1, ofA.name, nameOf(ofA.type), ofB.name,
                       nameOf(ofB.type));
  }
  if (a.columns.size() > common) return fmt::format("it has the extra column '{}'", a.columns[common].name);
  if (b.columns.size() > common) return fmt::format("it lacks the column '{}'", b.columns[common].name);
  return "";
}

bool isSameTable(const TableInfo& a, const TableInfo& b) { return detail::describeDifference(a, b).empty(); }

}  // namespace pixreco
