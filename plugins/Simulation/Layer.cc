#include "Layer.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include <pixreco/DataFormats/algorithm/Math.h>

#include "Sensor.h"

namespace pixreco::simulation {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;
constexpr std::uint32_t binsPerTurn = 512;
constexpr std::uint32_t turnsInRing = 3;

std::uint32_t binOf(double azimuth) {
  const double fromStart = azimuth + turnsInRing * fullTurn / 2;
  return static_cast<std::uint32_t>(fromStart * (binsPerTurn / fullTurn));
}

Vector vectorOf(const float (&values)[3]) { return {values[0], values[1], values[2]}; }
double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double radiusOf(const Vector& point) { return std::sqrt(point[0] * point[0] + point[1] * point[1]); }
double azimuthOf(const Vector& point) {
  return math::atan2(static_cast<float>(point[1]), static_cast<float>(point[0]));
}

Vector moved(const Vector& point, double distance, const Vector& direction) {
  return {point[0] + distance * direction[0], point[1] + distance * direction[1], point[2] + distance * direction[2]};
}

}  // namespace

double Layer::alongOf(const Vector& point) const { return isBarrel_ ? point[2] : radiusOf(point); }
double Layer::depthOf(const Vector& point) const { return isBarrel_ ? radiusOf(point) : point[2]; }

Layer::Layer(const Geometry& geometry, std::uint32_t layer)
    : isBarrel_(geometry.modules()[geometry.layerStart()[layer]].barrel != 0) {
  for (std::uint32_t index = geometry.layerStart()[layer]; index < geometry.layerStart()[layer + 1]; ++index) {
    const ModuleGeometry& module = geometry.modules()[index];
    const Sensor sensor(module, geometry.sensors());
    planes_.push_back({vectorOf(module.position), vectorOf(module.rotation[0]), vectorOf(module.rotation[1]),
                       vectorOf(module.rotation[2]), sensor.halfWidth(), sensor.halfLength(),
                       static_cast<std::uint16_t>(index)});
  }
  for (const Plane& plane : planes_) place_ += depthOf(plane.centre) / static_cast<double>(planes_.size());

  constexpr double ringWidth = 1;  // The centres of a ring's modules are within this many cm of one another.
  const auto alongOfPlane = [this](const Plane& plane) { return alongOf(plane.centre); };
  std::ranges::stable_sort(planes_, {}, alongOfPlane);
  std::uint32_t first = 0;
  while (first < planes_.size()) {
    const auto beyond = std::ranges::upper_bound(planes_, alongOfPlane(planes_[first]) + ringWidth, {}, alongOfPlane);
    const auto end = static_cast<std::uint32_t>(beyond - planes_.begin());
    addRing(first, end);
    first = end;
  }
}

void Layer::addRing(std::uint32_t firstPlane, std::uint32_t endPlane) {
  Ring& ring = rings_.emplace_back();
  std::vector<std::pair<std::uint32_t, std::uint32_t>> binsAndPlanes;
  for (std::uint32_t index = firstPlane; index < endPlane; ++index) {
    const Plane& plane = planes_[index];
    const double azimuth = azimuthOf(plane.centre);
    for (const double turns : {-1, 0, 1}) binsAndPlanes.emplace_back(binOf(azimuth + turns * fullTurn), index);

    // A module's extremes are at its corners, or near the middles of its edges.
    for (const double across : {-plane.halfWidth, 0., plane.halfWidth}) {
      for (const double lengthwise : {-plane.halfLength, 0., plane.halfLength}) {
        const Vector point = moved(moved(plane.centre, across, plane.xAxis), lengthwise, plane.yAxis);
        ring.along.include(alongOf(point));
        ring.halfAzimuth = std::max(ring.halfAzimuth, std::abs(std::remainder(azimuthOf(point) - azimuth, fullTurn)));
        along_.include(alongOf(point));
        halfDepth_ = std::max(halfDepth_, std::abs(depthOf(point) - place_));
      }
    }
  }

  std::ranges::sort(binsAndPlanes);
  for (const auto& [bin, plane] : binsAndPlanes) {
    // This bin begins here if it is new, and so do the empty bins before it.
    while (ring.firstInBin.size() <= bin) ring.firstInBin.push_back(ring.planes.size());
    ring.planes.push_back(plane);
  }
  ring.firstInBin.resize(turnsInRing * binsPerTurn + 1, ring.planes.size());
}

/// Newton's method: the tangent to the helix shows where to look next. Returns the path to the crossing, if the
/// particle does not miss the module.
std::optional<double> Layer::crossPlane(const Plane& plane, Helix helix, Crossings::Row& crossing) {
  constexpr int maxIterations = 6;
  constexpr double tolerance = 1e-6;     // cm
  constexpr double grazingAngle = 1e-3;  // A particle that is this nearly parallel to the plane is dropped.

  double path = 0;
  for (int iteration = 0; iteration < maxIterations; ++iteration) {
    const Vector offset = moved(helix.position, -1, plane.centre);
    const Vector direction = helix.direction();
    const double climb = dot(plane.normal, direction);
    if (std::abs(climb) < grazingAngle) break;
    const double pathPerHeight = 1 / climb;
    const double height = dot(plane.normal, offset);
    const double cotAlpha = dot(plane.xAxis, direction) * pathPerHeight;
    const double cotBeta = dot(plane.yAxis, direction) * pathPerHeight;
    const double x = dot(plane.xAxis, offset) - height * cotAlpha;
    const double y = dot(plane.yAxis, offset) - height * cotBeta;

    // On the way there, the helix parts from its tangent by half of `bend`.
    const double step = -height * pathPerHeight;
    const double bend = std::abs(helix.curvature) * step * step;
    const double outsideInX = std::abs(x) - plane.halfWidth - bend * (1 + std::abs(cotAlpha));
    const double outsideInY = std::abs(y) - plane.halfLength - bend * (1 + std::abs(cotBeta));
    if (std::max(outsideInX, outsideInY) > 0) break;

    path += step;
    if (bend < tolerance) {
      crossing.detectorIndex = plane.module;
      crossing.xLocal = static_cast<float>(x);
      crossing.yLocal = static_cast<float>(y);
      crossing.cotAlpha = static_cast<float>(cotAlpha);
      crossing.cotBeta = static_cast<float>(cotBeta);
      return path;
    }
    helix = helix.advanced(step);
  }
  return std::nullopt;
}

std::optional<double> Layer::cross(const Helix& helix, std::uint32_t particle,
                                   std::vector<Crossings::Row>& found) const {
  constexpr double longestReach = 4;  // cm; this bounds the search for a particle that grazes the layer
  constexpr double safety = 1.3;
  constexpr double widestWindow = 3.1;  // Just under half a turn, so that no module is tried twice.

  // The particle is among the modules for `reach` cm of path, before and after this point.
  const double radius = radiusOf(helix.position);
  const double outwards = std::abs(helix.ahead()) / radius;
  const double sideways = std::abs(helix.toTheLeft()) / radius;
  const double inZ = std::abs(helix.cotTheta);
  const double reach = std::min(longestReach, safety * halfDepth_ / (isBarrel_ ? outwards : inZ));
  const double bend = std::abs(helix.curvature) * reach * reach;

  const double along = alongOf(helix.position);
  const double alongMargin = isBarrel_ ? inZ * reach : outwards * reach + bend;
  if (!along_.isNear(along, alongMargin)) return std::nullopt;
  const double azimuth = azimuthOf(helix.position);
  const double azimuthMargin = (sideways * reach + bend) / radius;

  std::optional<double> lastPath;
  for (const Ring& ring : rings_) {
    if (!ring.along.isNear(along, alongMargin)) continue;
    const double window = std::min(widestWindow, ring.halfAzimuth + azimuthMargin);
    const std::uint32_t end = ring.firstInBin[binOf(azimuth + window) + 1];
    for (std::uint32_t i = ring.firstInBin[binOf(azimuth - window)]; i < end; ++i) {
      Crossings::Row crossing{.particle = particle};
      const std::optional<double> path = crossPlane(planes_[ring.planes[i]], helix, crossing);
      if (!path || std::abs(*path) > longestReach) continue;
      found.push_back(crossing);
      if (!lastPath || *path > *lastPath) lastPath = path;
    }
  }
  return lastPath;
}

}  // namespace pixreco::simulation
