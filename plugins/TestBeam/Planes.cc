#include "Planes.h"

#include <cmath>

namespace pixreco::testBeam {
namespace {

/// `axis` is 0 for global x, and 1 for global y.
Span spanOf(const ModuleGeometry& module, int axis, float origin) {
  const float alongRows = static_cast<float>(module.x.pixels) * module.x.pitch;
  const float alongColumns = static_cast<float>(module.y.pixels) * module.y.pitch;
  const float projected =
      std::abs(module.rotation[0][axis]) * alongRows + std::abs(module.rotation[1][axis]) * alongColumns;
  const float length = std::max(projected, module.thickness);  // A plane may be seen edge-on.
  return {module.position[axis] - origin - length / 2, length};
}

}  // namespace

Plane planeOf(const ModuleGeometry& module, std::uint64_t detId, const BeamSpot& origin) {
  return {module, detId, spanOf(module, 0, origin.x), spanOf(module, 1, origin.y)};
}

void PlaneSums::operator+=(const PlaneSums& other) {
  pixels += other.pixels;
  size += other.size;
  charge += other.charge;
  correlationX += other.correlationX;
  correlationY += other.correlationY;
}

void TelescopeSums::prepare(const std::vector<Plane>& layout, std::uint32_t referencePlane) {
  if (!planes.empty()) return;
  for (std::uint32_t index = 0; index < layout.size(); ++index) {
    PlaneSums& plane = planes.emplace_back();
    plane.pixels = CountMap(layout[index].module.y.pixels, layout[index].module.x.pixels);
    if (index == referencePlane) continue;
    plane.correlationX = CountMap(Span::cells, Span::cells);
    plane.correlationY = CountMap(Span::cells, Span::cells);
  }
}

void TelescopeSums::operator+=(const TelescopeSums& other) {
  events += other.events;
  crowdedEvents += other.crowdedEvents;
  planes.resize(std::max(planes.size(), other.planes.size()));
  for (std::size_t index = 0; index < other.planes.size(); ++index) planes[index] += other.planes[index];
}

}  // namespace pixreco::testBeam
