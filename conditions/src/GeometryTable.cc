#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <pixreco/conditions/GeometryTable.h>
#include <pixreco/conditions/detail/GeometryLines.h>
#include <pixreco/io/TextTable.h>

namespace pixreco {
namespace {

/// The cells of a table's current row, by the names of their columns. An empty or absent cell takes the default, if
/// one is given.
class Cells {
 public:
  explicit Cells(const TextTable& table) : table_(table) {}

  std::uint32_t whole(const std::string& name, std::uint32_t highest, std::optional<std::uint32_t> byDefault = {}) {
    if (byDefault && !table_.has(column(name))) return *byDefault;
    return table_.whole(column(name), highest);
  }

  std::uint64_t detectorId(std::uint64_t byDefault) {
    if (!table_.has(column("detId"))) return byDefault;
    return table_.whole(column("detId"), UINT64_MAX);
  }

  float real(const std::string& name, std::optional<float> byDefault = {}) {
    if (byDefault && !table_.has(column(name))) return *byDefault;
    return table_.real(column(name));
  }

  bool boolean(const std::string& name, bool byDefault) {
    if (!table_.has(column(name))) return byDefault;
    return table_.boolean(column(name));
  }

 private:
  const TextTable::Column& column(const std::string& name) {
    if (!columns_.contains(name)) columns_.emplace(name, table_.column(name));
    return columns_.at(name);
  }

  const TextTable& table_;
  std::map<std::string, TextTable::Column> columns_;
};

/// `axis` is X or Y, as the columns' names end.
ModuleGeometry::Axis readAxis(Cells& cells, const std::string& pixelsColumn, const std::string& axis) {
  return {.pixels = cells.whole(pixelsColumn, Geometry::maxPixels),
          .pitch = cells.real("pitch" + axis),
          .shift = cells.real("shift" + axis, 0),
          .chargeWidth = cells.real("chargeWidth" + axis, 0)};
}

ModuleGeometry readModule(Cells& cells) {
  constexpr float defaultThickness = 0.015F;
  ModuleGeometry module{.layer = cells.whole("layer", Geometry::maxLayers - 1, 0),
                        .barrel = cells.boolean("barrel", true),
                        .x = readAxis(cells, "rows", "X"),
                        .y = readAxis(cells, "cols", "Y"),
                        .thickness = cells.real("thickness", defaultThickness),
                        .position = {cells.real("x", 0), cells.real("y", 0), cells.real("z", 0)}};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const float ofIdentity = i == j ? 1 : 0;
      module.rotation[i][j] = cells.real(fmt::format("r{}{}", i + 1, j + 1), ofIdentity);
    }
  }
  module.deriveOrigin();
  return module;
}

/// Stands in place of the line of a module that the table has not listed.
constexpr std::size_t noLine = 0;

void checkNoModuleIsMissing(const TextTable& table, const std::vector<std::size_t>& lineOfModule) {
  const auto gap = std::ranges::find(lineOfModule, noLine);
  if (gap == lineOfModule.end()) return;
  const auto after = std::find_if(gap, lineOfModule.end(), [](std::size_t line) { return line != noLine; });
  table.failAt(*after, fmt::format("there is a module {} but no module {}; they are numbered from 0 without gaps",
                                   after - lineOfModule.begin(), gap - lineOfModule.begin()));
}

/// Gives the modules their ids, or their indices if the ids do not all fit.
void setShortIds(std::vector<ModuleGeometry>& modules, const std::vector<std::uint64_t>& ids) {
  const bool allFit = std::ranges::max(ids) <= UINT32_MAX;
  for (std::size_t index = 0; index < modules.size(); ++index) modules[index].detId = allFit ? ids[index] : index;
}

}  // namespace

Geometry readGeometryTable(const std::filesystem::path& path) { return readGeometryWithIds(path).geometry; }

GeometryTable readGeometryWithIds(const std::filesystem::path& path) {
  TextTable table(path, {"module", "rows", "cols", "pitchX", "pitchY"});
  // A geometry from an output has these too. Asking for them keeps them out of the note on ignored columns.
  for (const char* name : detail::placeColumns) table.column(name);
  Cells cells(table);
  std::vector<ModuleGeometry> modules;
  std::vector<std::uint64_t> ids;
  std::vector<std::size_t> lineOfModule;
  while (table.next()) {
    const std::uint32_t index = cells.whole("module", Geometry::maxModules - 1);
    if (index >= modules.size()) {
      modules.resize(index + 1);
      ids.resize(index + 1);
      lineOfModule.resize(index + 1, noLine);
    }
    if (lineOfModule[index] != noLine)
      table.fail(fmt::format("module {} is also on line {}", index, lineOfModule[index]));
    lineOfModule[index] = table.line();
    ids[index] = cells.detectorId(index);
    modules[index] = readModule(cells);
  }
  if (modules.empty()) table.fail("the table has no modules");
  checkNoModuleIsMissing(table, lineOfModule);
  setShortIds(modules, ids);

  try {
    Geometry geometry(Geometry::Sensors::Uniform, std::move(modules));
    return {std::move(geometry), DetectorIds(std::move(ids)), table.ignoredColumnsNote()};
  } catch (const Geometry::InvalidModule& error) {
    table.failAt(lineOfModule[error.module], error.what());
  }
}

}  // namespace pixreco
