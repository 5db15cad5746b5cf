#pragma once

#include <array>

#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Axis.h>

namespace pixreco::monitoring {

/// A point in the detector, in cm.
struct Corner {
  double x, y, z;
};

/// A module's four corners, in order around its edge.
std::array<Corner, 4> cornersOf(const ModuleGeometry& module);

/// Whether the columns count towards higher |z| in the barrel, or higher r in a disk.
bool columnsRunOutwards(const ModuleGeometry& module);

/// The detector, and the axes of the hit maps, which have room for all of it.
struct Layout {
  explicit Layout(const Geometry& detector);

  Geometry geometry;
  Axis x, y, z, r;
};

}  // namespace pixreco::monitoring
