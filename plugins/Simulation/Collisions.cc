#include "Collisions.h"

namespace pixreco::simulation {
namespace {

constexpr double field = 3.8;                            // T
constexpr double curvatureTimesPt = 0.00299792 * field;  // GeV/cm
constexpr double beamWidth = 0.0015, beamLength = 4;     // cm
constexpr double maxEta = 4.2;

}  // namespace

Vector Particle::position(double s) const {
  const double turned = phi + curvature * s;
  return {vertex[0] + (std::sin(turned) - std::sin(phi)) / curvature,
          vertex[1] - (std::cos(turned) - std::cos(phi)) / curvature, vertex[2] + s * cotTheta};
}

Vector Particle::direction(double s) const {
  return {std::cos(phi + curvature * s), std::sin(phi + curvature * s), cotTheta};
}

std::vector<Particle> collide(Random& random, double pileUp, double density, const BeamSpot& beamSpot) {
  std::vector<Particle> particles;
  for (std::uint32_t collisions = 1 + random.poisson(pileUp); collisions > 0; --collisions) {
    const Vector vertex = {beamSpot.x + beamWidth * random.gauss(), beamSpot.y + beamWidth * random.gauss(),
                           beamSpot.z + beamLength * random.gauss()};
    for (std::uint32_t count = random.poisson(2 * maxEta * density); count > 0; --count) {
      const double soft = random.exponential(), pt = 0.04 + 0.2 * (soft + random.exponential());
      particles.push_back({vertex, pt, random.uniform(-std::numbers::pi, std::numbers::pi),
                           std::sinh(random.uniform(-maxEta, maxEta)),
                           (random.uniform() < 0.5 ? -curvatureTimesPt : curvatureTimesPt) / pt});
    }
  }
  return particles;
}

}  // namespace pixreco::simulation
