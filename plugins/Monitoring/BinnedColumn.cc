#include "BinnedColumn.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <vector>

namespace pixreco::monitoring {
namespace {

Axis readBins(const Setting& setting) {
  const Setting* edges = setting.find("edges");
  if (edges == nullptr)
    return {setting.at("bins").as<std::uint32_t>(), setting.at("low").as<double>(), setting.at("high").as<double>()};
  for (const char* key : {"bins", "low", "high"}) {
    if (const Setting* other = setting.find(key)) other->fail("give either edges, or bins, low and high");
  }
  return Axis::withEdges(edges->as<std::vector<double>>());
}

}  // namespace

BinnedColumn BinnedColumn::read(const Setting& setting) {
  setting.allowOnly({"column", "bins", "low", "high", "edges"});
  const auto column = setting.at("column").as<std::string>();
  try {
    return {column, readBins(setting)};
  } catch (const std::invalid_argument& error) {
    setting.fail(error.what());
  }
}

std::string BinnedColumn::text() const {
  if (!bins.isUniform()) return fmt::format("{{column: {}, edges: [{}]}}", column, fmt::join(bins.edges(), ", "));
  return fmt::format("{{column: {}, bins: {}, low: {}, high: {}}}", column, bins.bins(), bins.low(), bins.high());
}

Axis BinnedColumn::axisFor(const ColumnInfo& info) const {
  const std::string unit = info.unit;
  const std::string title = unit.empty() ? column : fmt::format("{} ({})", column, unit);
  if (!bins.isUniform()) return Axis::withEdges(bins.edges(), title);
  return {bins.bins(), bins.low(), bins.high(), title};
}

std::optional<std::size_t> columnNamed(const TableInfo& table, const std::string& name) {
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (table.columns[index].name == name) return index;
  }
  return std::nullopt;
}

std::string noSuchColumn(const TableInfo& table, const std::string& name) {
  std::vector<std::string> names;
  for (const ColumnInfo& column : table.columns) names.emplace_back(column.name);
  return fmt::format("the table has no column '{}'; it has {}", name, fmt::join(names, ", "));
}

}  // namespace pixreco::monitoring
