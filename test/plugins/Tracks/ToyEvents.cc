#include "ToyEvents.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <random>

#include <pixreco/conditions/IdealDetector.h>
#include <pixreco/conditions/MagneticField.h>

namespace pixreco::test {

const Geometry& toyGeometry() {
  static const Geometry geometry = ideal::phase1Geometry();
  return geometry;
}

Hits::Row hitAt(std::uint32_t layer, double x, double y, double z) {
  const ModuleGeometry* modules = toyGeometry().modules().host().data();
  const std::uint32_t end = toyGeometry().layerStart()[layer + 1];
  std::uint16_t closest = 0;
  double leastSquare = 1e30;
  for (std::uint32_t module = toyGeometry().layerStart()[layer]; module < end; ++module) {
    const float* centre = modules[module].position;
    const double square =
        (x - centre[0]) * (x - centre[0]) + (y - centre[1]) * (y - centre[1]) + (z - centre[2]) * (z - centre[2]);
    if (square >= leastSquare) continue;
    leastSquare = square;
    closest = module;
  }
  return {.detectorIndex = closest,
          .clusterSizeY = -1,
          .iphi = static_cast<std::int16_t>(std::lround(std::atan2(y, x) * 32768 / std::numbers::pi)),
          .xerrLocal = 1e-6F,
          .yerrLocal = 4e-6F,
          .xGlobal = static_cast<float>(x),
          .yGlobal = static_cast<float>(y),
          .zGlobal = static_cast<float>(z),
          .rGlobal = static_cast<float>(std::hypot(x, y))};
}

std::optional<Hits::Row> hitOf(const Particle& particle, std::uint32_t layer) {
  const double barrelRadius[] = {2.9, 6.8, 10.9, 16};
  const double diskZ[] = {32, 39, 49, -32, -39, -49};
  const bool inBarrel = layer < 4;

  const double radius = particle.pt / MagneticField().gevPerCm();
  const double arc = inBarrel ? 2 * radius * std::asin(barrelRadius[layer] / (2 * radius))
                              : (diskZ[layer - 4] - particle.z) / particle.cotTheta;
  const double r = 2 * radius * std::sin(arc / (2 * radius));
  const double z = particle.z + particle.cotTheta * arc;
  const bool crosses = inBarrel ? std::abs(z) < 26.8 : arc > 0 && arc < radius && r > 4.5 && r < 16;
  if (!crosses) return std::nullopt;

  const double azimuth = particle.phi - particle.charge * arc / (2 * radius);
  return hitAt(layer, r * std::cos(azimuth), r * std::sin(azimuth), z);
}

HitList hitsOf(const Particle& particle) {
  HitList hits;
  for (std::uint32_t layer = 0; layer < toyGeometry().layers(); ++layer) {
    if (const auto hit = hitOf(particle, layer)) hits.push_back(*hit);
  }
  return hits;
}

HitList inModuleOrder(HitList hits) {
  std::multimap<std::uint16_t, Hits::Row> byModule;
  for (const Hits::Row& hit : hits) byModule.emplace(hit.detectorIndex, hit);
  hits.clear();
  for (const auto& [module, hit] : byModule) hits.push_back(hit);
  return hits;
}

HitList randomEvent(std::uint32_t seed, std::uint32_t particles, std::uint32_t particlesInJet) {
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  const auto normal = [&](double width) { return std::normal_distribution(0.0, width)(random); };

  HitList hits;
  const auto addSmeared = [&](const Hits::Row& exact, const Particle& particle, double stretch) {
    const std::uint32_t layer = toyGeometry().modules()[exact.detectorIndex].layer;
    const double x = stretch * exact.xGlobal + normal(0.001);
    const double y = stretch * exact.yGlobal + normal(0.001);
    const double z = particle.z + stretch * (exact.zGlobal - particle.z) + normal(0.002);
    Hits::Row hit = hitAt(layer, x, y, z);
    const double size = 15.2 * std::abs(particle.cotTheta) + normal(9) + 4;
    hit.clusterSizeY = static_cast<std::int16_t>(uniform(0, 1) < 0.1 ? -size : size);
    // A hit further along the track is in the neighbouring module, half of the time.
    if (stretch > 1 && uniform(0, 1) < 0.5) hit.detectorIndex ^= 1;
    hits.push_back(hit);
  };
  const auto addParticle = [&](const Particle& particle) {
    for (const Hits::Row& exact : hitsOf(particle)) {
      if (uniform(0, 1) < 0.93) addSmeared(exact, particle, 1);
      if (uniform(0, 1) < 0.15) addSmeared(exact, particle, 1.02);
    }
  };
  const auto charge = [&] { return uniform(0, 1) < 0.5 ? 1 : -1; };

  double collisionZ = 0;
  for (std::uint32_t i = 0; i < particles; ++i) {
    if (i % 12 == 0) collisionZ = normal(5);
    addParticle({0.25 / uniform(0.02, 1), uniform(-3.15, 3.15), std::sinh(uniform(-2.8, 2.8)), collisionZ, charge()});
    const std::uint32_t layer = i % 4;
    const Particle stray = {1, uniform(-3.15, 3.15), 0, uniform(-26, 26)};
    addSmeared(*hitOf(stray, layer), stray, 1);
  }
  // The jet lies on the seam of the azimuth in every other event.
  const double jetPhi = seed % 2 == 0 ? 0 : uniform(-3, 3);
  for (std::uint32_t i = 0; i < particlesInJet; ++i) {
    addParticle({uniform(3, 50), jetPhi + normal(0.02), 0.5 + normal(0.03), collisionZ, charge()});
  }
  return inModuleOrder(hits);
}

}  // namespace pixreco::test
