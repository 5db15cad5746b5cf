// Hits of made-up particles in the idealised Phase-1 detector, for tests that need to know the truth.
#pragma once

#include <optional>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::test {

using HitList = std::vector<Hits::Row>;

const Geometry& toyGeometry();

struct Particle {
  double pt = 2;
  double phi = 0.3;
  double cotTheta = 0.2;
  double z = 0;
  int charge = 1;
};

/// A hit at a point, in the closest module of a layer. Its cluster's size is unknown, so no cut on size applies.
Hits::Row hitAt(std::uint32_t layer, double x, double y, double z);

/// The hit of a particle that does not scatter, if it crosses the layer.
std::optional<Hits::Row> hitOf(const Particle& particle, std::uint32_t layer);
HitList hitsOf(const Particle& particle);

/// Puts hits in the order of their modules, as RecHits does.
HitList inModuleOrder(HitList hits);

/// Collisions with smeared hits of all sizes, second hits where modules overlap, noise, and one narrow jet.
HitList randomEvent(std::uint32_t seed, std::uint32_t particles, std::uint32_t particlesInJet);

}  // namespace pixreco::test
