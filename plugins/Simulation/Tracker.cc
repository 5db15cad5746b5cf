#include "Tracker.h"

#include <algorithm>
#include <optional>

#include "Sensor.h"

namespace pixreco::simulation {
namespace {

double along(const float (&axis)[3], const Vector& v) { return axis[0] * v[0] + axis[1] * v[1] + axis[2] * v[2]; }

Vector fromCentre(const ModuleGeometry& module, const Vector& point) {
  return {point[0] - module.position[0], point[1] - module.position[1], point[2] - module.position[2]};
}

/// Newton's method, from a path length that is nearly right.
std::optional<Crossing> crossPlane(const ModuleGeometry& module, const Particle& particle, double s) {
  const auto& [xAxis, yAxis, normal] = module.rotation;
  for (int iteration = 0; iteration < 6 && s > 0; ++iteration) {
    const Vector offset = fromCentre(module, particle.position(s)), direction = particle.direction(s);
    const double height = along(normal, offset), rate = along(normal, direction);
    if (std::abs(rate) < 1e-3) break;
    if (std::abs(height) < 1e-6) {
      return Crossing{0,
                      0,
                      along(xAxis, offset),
                      along(yAxis, offset),
                      along(xAxis, direction) / rate,
                      along(yAxis, direction) / rate};
    }
    s -= height / rate;
  }
  return std::nullopt;
}

}  // namespace

Tracker::Tracker(Geometry geometry) : geometry_(std::move(geometry)) {
  constexpr double stagger = 1.5;  // cm, for modules that lie before or behind their layer's mean place
  for (std::uint32_t index = 0; index < geometry_.layers(); ++index) {
    Layer layer{geometry_.layerStart()[index], geometry_.layerStart()[index + 1], false, 0, 0, INFINITY, -INFINITY};
    for (const ModuleGeometry& module : geometry_.modules().host().subspan(layer.begin, layer.end - layer.begin)) {
      const double r = std::hypot(module.position[0], module.position[1]), z = module.position[2];
      const Sensor sensor(module, geometry_.sensors());
      layer.barrel = module.barrel;
      layer.place += (module.barrel ? r : z) / (layer.end - layer.begin);
      layer.reach = std::max(layer.reach, std::hypot(sensor.halfWidth(), sensor.halfLength()) + stagger);
      layer.lowest = std::min(layer.lowest, module.barrel ? z : r);
      layer.highest = std::max(layer.highest, module.barrel ? z : r);
    }
    if (layer.begin != layer.end) layers_.push_back(layer);
  }
}

void Tracker::crossLayer(const Layer& layer, const Particle& particle, std::uint32_t number,
                         std::vector<Crossing>& found) const {
  const double radius = 1 / std::abs(particle.curvature);
  if (layer.barrel && layer.place > 2 * radius) return;
  const double s = layer.barrel ? 2 * radius * std::asin(layer.place / (2 * radius))
                                : (layer.place - particle.vertex[2]) / particle.cotTheta;
  if (!(s > 0 && s < 2 * std::numbers::pi * radius)) return;
  const Vector point = particle.position(s);
  const double across = layer.barrel ? point[2] : std::hypot(point[0], point[1]);
  if (across < layer.lowest - layer.reach || across > layer.highest + layer.reach) return;

  for (std::uint32_t index = layer.begin; index < layer.end; ++index) {
    const ModuleGeometry& module = geometry_.modules()[index];
    const auto [x, y, z] = fromCentre(module, point);
    if (x * x + y * y + z * z > layer.reach * layer.reach) continue;
    std::optional<Crossing> crossing = crossPlane(module, particle, s);
    const Sensor sensor(module, geometry_.sensors());
    if (!crossing || std::abs(crossing->x) > sensor.halfWidth() || std::abs(crossing->y) > sensor.halfLength())
      continue;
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
