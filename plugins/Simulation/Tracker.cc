#include "Tracker.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "Sensor.h"

namespace pixreco::simulation {
namespace {

/// Modules lie up to this many cm before or behind the mean surface of their layer.
constexpr double stagger = 1.5;

double componentAlong(const float (&axis)[3], const Vector& vector) {
  return axis[0] * vector[0] + axis[1] * vector[1] + axis[2] * vector[2];
}

Vector fromCentre(const ModuleGeometry& module, const Vector& point) {
  return {point[0] - module.position[0], point[1] - module.position[1], point[2] - module.position[2]};
}

/// The path length at which a particle first reaches a cylinder around the beam, if it does.
std::optional<double> pathToCylinder(const Particle& particle, double cylinderRadius) {
  const double helixRadius = 1 / std::abs(particle.curvature);
  if (cylinderRadius > 2 * helixRadius) return std::nullopt;
  return 2 * helixRadius * std::asin(cylinderRadius / (2 * helixRadius));
}

/// The same for a disk. A particle is followed for only one turn of its helix.
std::optional<double> pathToDisk(const Particle& particle, double z) {
  const double helixRadius = 1 / std::abs(particle.curvature);
  const double s = (z - particle.vertex[2]) / particle.cotTheta;
  if (s > 0 && s < 2 * std::numbers::pi * helixRadius) return s;
  return std::nullopt;
}

/// Finds where a particle crosses a module's plane by Newton's method, from a path length `s` that is nearly right.
std::optional<Crossing> crossPlane(const ModuleGeometry& module, const Particle& particle, double s) {
  constexpr int maxIterations = 6;
  constexpr double tolerance = 1e-6;     // cm
  constexpr double grazingAngle = 1e-3;  // A particle that is this nearly parallel to the plane is dropped.

  const auto& [xAxis, yAxis, normal] = module.rotation;
  for (int iteration = 0; iteration < maxIterations && s > 0; ++iteration) {
    const Vector offset = fromCentre(module, particle.position(s));
    const Vector direction = particle.direction(s);
    const double height = componentAlong(normal, offset);
    const double climb = componentAlong(normal, direction);
    if (std::abs(climb) < grazingAngle) break;
    if (std::abs(height) < tolerance) {
      return Crossing{.x = componentAlong(xAxis, offset),
                      .y = componentAlong(yAxis, offset),
                      .slopeX = componentAlong(xAxis, direction) / climb,
                      .slopeY = componentAlong(yAxis, direction) / climb};
    }
    s -= height / climb;
  }
  return std::nullopt;
}

}  // namespace

Tracker::Tracker(Geometry geometry) : geometry_(std::move(geometry)) {
  for (std::uint32_t layer = 0; layer < geometry_.layers(); ++layer) {
    const std::uint32_t firstModule = geometry_.layerStart()[layer];
    const std::uint32_t endModule = geometry_.layerStart()[layer + 1];
    if (firstModule != endModule) layers_.push_back(describeLayer(firstModule, endModule));
  }
}

Tracker::Layer Tracker::describeLayer(std::uint32_t firstModule, std::uint32_t endModule) const {
  Layer layer{firstModule, endModule};
  for (std::uint32_t index = firstModule; index < endModule; ++index) {
    const ModuleGeometry& module = geometry_.modules()[index];
    const double radius = std::hypot(module.position[0], module.position[1]);
    const double z = module.position[2];
    layer.barrel = module.barrel;
    layer.place += (module.barrel ? radius : z) / (endModule - firstModule);

    const double alongSurface = module.barrel ? z : radius;
    layer.lowest = std::min(layer.lowest, alongSurface);
    layer.highest = std::max(layer.highest, alongSurface);

    const Sensor sensor(module, geometry_.sensors());
    const double centreToCorner = std::hypot(sensor.halfWidth(), sensor.halfLength());
    layer.reach = std::max(layer.reach, centreToCorner + stagger);
  }
  return layer;
}

void Tracker::crossLayer(const Layer& layer, const Particle& particle, std::uint32_t number,
                         std::vector<Crossing>& found) const {
  const std::optional<double> s =
      layer.barrel ? pathToCylinder(particle, layer.place) : pathToDisk(particle, layer.place);
  if (!s) return;
  const Vector point = particle.position(*s);
  const double alongSurface = layer.barrel ? point[2] : std::hypot(point[0], point[1]);
  if (alongSurface < layer.lowest - layer.reach || alongSurface > layer.highest + layer.reach) return;

  for (std::uint32_t index = layer.firstModule; index < layer.endModule; ++index) {
    const ModuleGeometry& module = geometry_.modules()[index];
    const auto [x, y, z] = fromCentre(module, point);
    if (x * x + y * y + z * z > layer.reach * layer.reach) continue;

    std::optional<Crossing> crossing = crossPlane(module, particle, *s);
    if (!crossing) continue;
    const Sensor sensor(module, geometry_.sensors());
    if (std::abs(crossing->x) > sensor.halfWidth() || std::abs(crossing->y) > sensor.halfLength()) continue;
    crossing->module = index;
    crossing->particle = number;
    found.push_back(*crossing);
  }
}

std::vector<Crossing> Tracker::crossings(std::span<const Particle> particles) const {
  std::vector<Crossing> found;
  for (const Layer& layer : layers_) {
    for (std::uint32_t number = 0; number < particles.size(); ++number)
      crossLayer(layer, particles[number], number, found);
  }
  std::ranges::sort(found, {}, [](const Crossing& crossing) { return std::pair(crossing.module, crossing.particle); });
  return found;
}

}  // namespace pixreco::simulation
