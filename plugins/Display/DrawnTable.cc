#include "DrawnTable.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace pixreco::display {
namespace {

/// Six digits place a hit to a micrometre. JSON has no numbers that are not finite, so those become null.
template <class T>
std::string jsonNumber(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value) ? fmt::format("{:.6g}", value) : "null";
  } else {
    return std::to_string(value);
  }
}

std::string jsonColumn(const AnyTable& table, std::size_t column) {
  std::vector<std::string> numbers;
  table.visit(column, [&](auto values) {
    for (const auto value : values) numbers.push_back(jsonNumber(value));
  });
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

}  // namespace

std::vector<std::string> DrawnTable::missingColumns() const {
  std::vector<std::string> missing = columns_.needed;
  for (const ColumnInfo& column : input_.info().columns) std::erase(missing, column.name);
  return missing;
}

std::string DrawnTable::whyNotDrawn() const {
  if (!input_.connected()) return fmt::format("There is no table of {}", name_);
  return fmt::format("The table of {} lacks {}", name_, fmt::join(missingColumns(), ", "));
}

std::string DrawnTable::json(const Event& event) const {
  if (!isDrawn()) return "null";
  const AnyTable table = event[input_];
  std::vector<std::string> members;
  for (std::size_t column = 0; column < table.info().columns.size(); ++column) {
    const std::string name = table.info().columns[column].name;
    const bool isWanted = std::ranges::count(columns_.needed, name) + std::ranges::count(columns_.useful, name) > 0;
    if (isWanted) members.push_back(fmt::format(R"("{}":{})", name, jsonColumn(table, column)));
  }
  return fmt::format("{{{}}}", fmt::join(members, ","));
}

}  // namespace pixreco::display
