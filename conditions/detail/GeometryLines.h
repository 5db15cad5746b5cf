#pragma once

#include <array>
#include <string>
#include <vector>

#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::detail {

/// The further columns of Phase-1, which say where each module is in CMS.
inline constexpr std::array placeColumns = {"side", "ladder", "moduleInLadder", "disk",
                                            "ring", "blade",  "panel",          "onlineName"};

/// The geometry as the lines of a geometry.csv, with the header first. If `ids` are given, they take the place of the
/// modules' own 32-bit ids.
std::vector<std::string> geometryLines(const Geometry& geometry, const DetectorIds* ids = nullptr);

}  // namespace pixreco::detail
