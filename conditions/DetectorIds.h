#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace pixreco {

/// The modules' detector ids in full. A ModuleGeometry has room for only 32 bits of one, as CMS needs no more.
class DetectorIds {
 public:
  /// Takes the id of each module in turn. Throws a Geometry::InvalidModule if two are the same.
  explicit DetectorIds(std::vector<std::uint64_t> ids);

  std::uint64_t of(std::uint32_t module) const { return ids_[module]; }

  /// The index of the module that has this id, if there is one.
  std::optional<std::uint32_t> moduleOf(std::uint64_t id) const;

 private:
  std::vector<std::uint64_t> ids_;
  std::unordered_map<std::uint64_t, std::uint32_t> modules_;
};

}  // namespace pixreco
