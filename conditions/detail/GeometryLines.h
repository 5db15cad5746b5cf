#pragma once

#include <string>
#include <vector>

#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::detail {

/// The geometry as the lines of a geometry.csv, with the header first. Phase-1 has further columns, which say where
/// each module is in CMS. If `ids` are given, they take the place of the modules' own 32-bit ids.
std::vector<std::string> geometryLines(const Geometry& geometry, const DetectorIds* ids = nullptr);

}  // namespace pixreco::detail
