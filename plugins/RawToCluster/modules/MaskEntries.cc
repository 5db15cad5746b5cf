#include "MaskEntries.h"

#include <fmt/format.h>

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/framework/detail/Warning.h>

namespace pixreco {
namespace {

const std::vector<std::string> moduleKeys = {"module", "detId"};

/// Gives nothing if the file cannot be read with these columns.
std::optional<TextTable> tryToOpen(const std::filesystem::path& file, const std::vector<std::string>& columns) {
  try {
    return TextTable(file, columns);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<std::string> joined(const std::string& moduleKey, PartKeys part) {
  part.insert(part.begin(), moduleKey);
  return part;
}

TextTable openMask(const std::filesystem::path& file, const std::vector<PartKeys>& parts) {
  for (const PartKeys& part : parts) {
    for (const std::string& moduleKey : moduleKeys) {
      if (std::optional<TextTable> table = tryToOpen(file, joined(moduleKey, part))) return std::move(*table);
    }
  }
  // A list of whole modules may have no other columns. Otherwise a misspelt `chip` would mask 16 times too much.
  for (const std::string& moduleKey : moduleKeys) {
    std::optional<TextTable> table = tryToOpen(file, {moduleKey});
    if (!table) continue;
    for (const std::string& key : moduleKeys) table->column(key);
    if (!table->ignoredColumnsNote()) return std::move(*table);
  }
  // This fails, and says what the file lacks.
  return {file, joined(moduleKeys.front(), parts.front())};
}

}  // namespace

ModuleList::ModuleList(const Geometry& geometry)
    : shapes(geometry.shapes().host().begin(), geometry.shapes().host().end()) {
  for (const ModuleGeometry& module : geometry.modules().host()) {
    indexOfDetId[module.detId] = detIds.size();
    detIds.push_back(module.detId);
  }
}

ModuleList::ModuleList(const Cabling& cabling)
    : shapes(phase1::modules, {.rows = phase1::rows, .columns = phase1::columns}), detIds(phase1::modules, noDetector) {
  for (const Cabling::Chip& chip : cabling.chips()) {
    indexOfDetId[chip.detId] = chip.module;
    detIds[chip.module] = chip.detId;
  }
}

MaskRow::MaskRow(const TextTable& table, const std::vector<std::string>& keys) : table_(&table) {
  for (const std::string& key : keys) columns_[key] = table.column(key);
}

std::optional<std::uint32_t> MaskRow::find(const std::string& key, std::uint32_t highest) const {
  if (table_ != nullptr) {
    const TextTable::Column& column = columns_.at(key);
    if (!table_->has(column)) return std::nullopt;
    return table_->whole(column, highest);
  }
  const Setting* given = setting_->find(key);
  if (given == nullptr) return std::nullopt;
  const auto value = given->as<std::int64_t>();
  if (value < 0 || value > highest)
    given->fail(fmt::format("{} is out of range: it must be from 0 to {}", value, highest));
  return value;
}

std::uint32_t MaskRow::module(const ModuleList& modules) const {
  const std::optional<std::uint32_t> index = find("module", modules.shapes.size() - 1);
  const std::optional<std::uint32_t> detId = find("detId", UINT32_MAX);
  if (!detId) {
    if (!index) fail("give the module's index as module, or its detector id as detId");
    return *index;
  }
  const auto found = modules.indexOfDetId.find(*detId);
  if (found == modules.indexOfDetId.end()) fail(fmt::format("no module has the detector id {}", *detId));
  if (index && *index != found->second)
    fail(fmt::format("the detector id {} is that of module {}, not of module {}", *detId, found->second, *index));
  return found->second;
}

std::optional<MaskRow::Pixel> MaskRow::pixel(const ModuleShape& shape) const {
  const std::optional<std::uint32_t> row = find("row", shape.rows - 1);
  const std::optional<std::uint32_t> column = find("col", shape.columns - 1);
  if (!row && !column) return std::nullopt;
  if (!row || !column) fail("a pixel needs both row and col");
  return Pixel{static_cast<std::uint16_t>(*row), static_cast<std::uint16_t>(*column)};
}

void MaskRow::fail(const std::string& cause) const {
  if (table_ != nullptr) table_->fail(cause);
  setting_->fail(cause);
}

std::vector<std::string> maskKeys(const std::vector<PartKeys>& parts) {
  std::vector<std::string> keys = moduleKeys;
  for (const PartKeys& part : parts) keys.insert(keys.end(), part.begin(), part.end());
  return keys;
}

void forEachMaskRow(const std::filesystem::path& file, const std::vector<PartKeys>& parts,
                    const std::function<void(const MaskRow&)>& use) {
  TextTable table = openMask(file, parts);
  const MaskRow currentRow(table, maskKeys(parts));
  if (const std::optional<std::string> note = table.ignoredColumnsNote()) detail::warnOnce(*note);
  while (table.next()) use(currentRow);
}

}  // namespace pixreco
