#pragma once

#include <filesystem>

#include <pixreco/conditions/Geometry.h>

namespace pixreco {

/// Reads a geometry.csv (docs/formats.md). Throws std::runtime_error with the file, the line and the cause.
Geometry readGeometryTable(const std::filesystem::path& path);

}  // namespace pixreco
