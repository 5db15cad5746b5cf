#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <pixreco/conditions/Geometry.h>

namespace pixreco {

/// Reads a geometry.csv (docs/formats.md). Throws std::runtime_error with the file, the line and the cause.
Geometry readGeometryTable(const std::filesystem::path& path);

/// The same. If the file has columns that mean nothing here, `ignoredColumnsNote` gets a sentence that names them.
Geometry readGeometryTable(const std::filesystem::path& path, std::optional<std::string>& ignoredColumnsNote);

}  // namespace pixreco
