// Reads the entries of a mask, from the configuration and from a CSV file.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Setting.h>
#include <pixreco/io/TextTable.h>

namespace pixreco {

/// The modules that a mask can name.
struct ModuleList {
  explicit ModuleList(const Geometry& geometry);
  explicit ModuleList(const Cabling& cabling);

  std::vector<ModuleShape> shapes;
  std::vector<std::uint32_t> detIds;  ///< noDetector for a module that is not cabled
  std::map<std::uint32_t, std::uint32_t> indexOfDetId;
};

/// An entry in the configuration, or the current row of a file. Its errors name that place.
class MaskRow {
 public:
  explicit MaskRow(const Setting& setting) : setting_(&setting) {}
  MaskRow(const TextTable& table, const std::vector<std::string>& keys);

  /// The value of a key, if the entry has one.
  std::optional<std::uint32_t> find(const std::string& key, std::uint32_t highest) const;
  /// The index of the module that `module` or `detId` names.
  std::uint32_t module(const ModuleList& modules) const;

  struct Pixel {
    std::uint16_t row, column;
  };
  /// The pixel that `row` and `col` name, if the entry has them.
  std::optional<Pixel> pixel(const ModuleShape& shape) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  const Setting* setting_ = nullptr;
  const TextTable* table_ = nullptr;
  std::map<std::string, TextTable::Column> columns_;
};

/// The keys that together name a part of a module, such as {"row", "col"}.
using PartKeys = std::vector<std::string>;

/// `module`, `detId` and the keys of these parts.
std::vector<std::string> maskKeys(const std::vector<PartKeys>& parts);

/// The file must have `module` or `detId`, and either the columns of one of the parts or no others.
void forEachMaskRow(const std::filesystem::path& file, const std::vector<PartKeys>& parts,
                    const std::function<void(const MaskRow&)>& use);

}  // namespace pixreco
