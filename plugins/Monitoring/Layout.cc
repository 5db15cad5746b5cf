#include "Layout.h"

#include <algorithm>
#include <cmath>

namespace pixreco::monitoring {
namespace {

constexpr std::uint32_t zBins = 220;
constexpr std::uint32_t rBins = 60;
constexpr std::uint32_t xyBins = 110;

/// Where a point of the module's own plane lies in the detector.
Corner toDetectorFrame(const ModuleGeometry& module, double localX, double localY) {
  const auto coordinate = [&](int i) {
    return module.position[i] + localX * module.rotation[0][i] + localY * module.rotation[1][i];
  };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

}  // namespace

std::array<Corner, 4> cornersOf(const ModuleGeometry& module) {
  const double halfX = 0.5 * module.x.pixels * module.x.pitch;
  const double halfY = 0.5 * module.y.pixels * module.y.pitch;
  return {toDetectorFrame(module, -halfX, -halfY), toDetectorFrame(module, -halfX, halfY),
          toDetectorFrame(module, halfX, halfY), toDetectorFrame(module, halfX, -halfY)};
}

bool columnsRunOutwards(const ModuleGeometry& module) {
  const auto [x, y, z] = module.position;
  const float* alongColumns = module.rotation[1];
  if (module.barrel != 0) return alongColumns[2] * z > 0;
  return alongColumns[0] * x + alongColumns[1] * y > 0;
}

Layout::Layout(const Geometry& detector) : geometry(detector) {
  double lowestZ = INFINITY;
  double highestZ = -INFINITY;
  double highestR = 0;
  for (const ModuleGeometry& module : geometry.modules().host()) {
    for (const Corner& corner : cornersOf(module)) {
      lowestZ = std::min(lowestZ, corner.z);
      highestZ = std::max(highestZ, corner.z);
      highestR = std::max(highestR, std::hypot(corner.x, corner.y));
    }
  }
  // Hits are measured from the beam spot and modules are not, so the axes have a margin.
  const double marginZ = 0.04 * (highestZ - lowestZ) + 1;
  const double radius = 1.05 * highestR + 0.01;
  x = Axis(xyBins, -radius, radius, "x (cm)");
  y = Axis(xyBins, -radius, radius, "y (cm)");
  z = Axis(zBins, lowestZ - marginZ, highestZ + marginZ, "z (cm)");
  r = Axis(rBins, 0, radius, "r (cm)");
}

}  // namespace pixreco::monitoring
