#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco {

/// All that a geometry.csv holds (docs/formats.md).
struct GeometryTable {
  /// If any detector id needs more than 32 bits, each module here has its index in place of its id.
  Geometry geometry;
  DetectorIds ids;
  /// A sentence that names the columns which mean nothing here, if there are any.
  std::optional<std::string> ignoredColumnsNote;
};

/// Throws std::runtime_error with the file, the line and the cause.
GeometryTable readGeometryWithIds(const std::filesystem::path& path);

/// The same, for the geometry alone.
Geometry readGeometryTable(const std::filesystem::path& path);

}  // namespace pixreco
