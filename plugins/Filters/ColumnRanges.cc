#include "ColumnRanges.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pixreco::filters {
namespace {

Range readRange(const Setting& entry) {
  Range range;
  if (entry.isMap()) {
    entry.allowOnly({"min", "max"});
    if (const Setting* min = entry.find("min")) range.min = min->as<double>();
    if (const Setting* max = entry.find("max")) range.max = max->as<double>();
  } else if (entry.isList() && entry.items().size() == 2) {
    range.min = entry.items()[0].as<double>();
    range.max = entry.items()[1].as<double>();
  } else {
    entry.fail("expected [min, max], {min: X} or {max: X}");
  }
  if (range.min > range.max) entry.fail("its min is above its max, so no row could pass");
  return range;
}

}  // namespace

ColumnRanges ColumnRanges::read(const Setting& map) {
  ColumnRanges ranges;
  for (const Setting& entry : map.entries()) ranges.all.push_back({entry.key(), readRange(entry)});
  return ranges;
}

std::string ColumnRanges::text() const {
  std::vector<std::string> entries;
  for (const auto& [column, range] : all) entries.push_back(fmt::format("{}: [{}, {}]", column, range.min, range.max));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::uint32_t findColumn(const TableInfo& table, const Setting& entry) {
  std::vector<std::string> names;
  for (const ColumnInfo& column : table.columns) names.emplace_back(column.name);
  const auto found = std::ranges::find(names, entry.key());
  if (found != names.end()) return found - names.begin();
  entry.fail(fmt::format("{} has no such column; it has {}", table.name, fmt::join(names, ", ")));
}

}  // namespace pixreco::filters
