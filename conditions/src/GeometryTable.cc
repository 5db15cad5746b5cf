#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/io/TextTable.h>

namespace pixreco {
namespace {

/// A table's cells by column name, with defaults.
class Cells {
 public:
  explicit Cells(const TextTable& table) : table_(table) {}

  std::uint32_t whole(const std::string& name, std::uint32_t highest, std::optional<std::uint32_t> byDefault = {}) {
    return byDefault && !table_.has(column(name)) ? *byDefault : table_.whole(column(name), highest);
  }
  float real(const std::string& name, std::optional<float> byDefault = {}) {
    return byDefault && !table_.has(column(name)) ? *byDefault : table_.real(column(name));
  }

 private:
  const TextTable::Column& column(const std::string& name) {
    const auto known = columns_.find(name);
    return known != columns_.end() ? known->second : columns_[name] = table_.column(name);
  }

  const TextTable& table_;
  std::map<std::string, TextTable::Column> columns_;
};

ModuleGeometry readModule(Cells& cells, std::uint32_t index) {
  const auto axis = [&](const char* pixels, const std::string& name) {
    return ModuleGeometry::Axis{cells.whole(pixels, Geometry::maxPixels), cells.real("pitch" + name),
                                cells.real("shift" + name, 0), cells.real("chargeWidth" + name, 0)};
  };
  ModuleGeometry module{.detId = cells.whole("detId", UINT32_MAX, index),
                        .layer = cells.whole("layer", Geometry::maxLayers - 1, 0),
                        .barrel = cells.whole("barrel", 1, 1) == 1,
                        .x = axis("rows", "X"),
                        .y = axis("cols", "Y"),
                        .thickness = cells.real("thickness", 0.015F),
                        .position = {cells.real("x", 0), cells.real("y", 0), cells.real("z", 0)}};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) module.rotation[i][j] = cells.real(fmt::format("r{}{}", i + 1, j + 1), i == j ? 1 : 0);
  }
  module.deriveOrigin();
  return module;
}

}  // namespace

Geometry readGeometryTable(const std::filesystem::path& path) {
  TextTable table(path, {"module", "rows", "cols", "pitchX", "pitchY"});
  Cells cells(table);
  std::vector<ModuleGeometry> modules;
  std::vector<std::size_t> lines;  // 0 where a module is yet to come
  while (table.next()) {
    const std::uint32_t index = cells.whole("module", Geometry::maxModules - 1);
    modules.resize(std::max<std::size_t>(modules.size(), index + 1));
    lines.resize(modules.size());
    if (lines[index] != 0) table.fail(fmt::format("module {} is also on line {}", index, lines[index]));
    lines[index] = table.line();
    modules[index] = readModule(cells, index);
  }
  if (modules.empty()) table.fail("the table has no modules");
  if (const auto gap = std::ranges::find(lines, 0); gap != lines.end()) {
    const auto after = std::find_if(gap, lines.end(), [](std::size_t line) { return line != 0; });
    table.failAt(*after, fmt::format("there is a module {} but no module {}; they are numbered from 0 without gaps",
                                     after - lines.begin(), gap - lines.begin()));
  }
  try {
    return {Geometry::Sensors::Uniform, std::move(modules)};
  } catch (const Geometry::InvalidModule& error) {
    table.failAt(lines[error.module], error.what());
  }
}

}  // namespace pixreco
