#include "Collisions.h"

namespace pixreco::simulation {
namespace {

constexpr double fieldInTesla = 3.8;
constexpr double curvatureTimesPt = 0.00299792 * fieldInTesla;  // GeV/cm

// The standard deviations of the collisions' positions, in cm.
constexpr double beamWidth = 0.0015;
constexpr double beamLength = 4;

constexpr double maxEta = 4.2;

// Above its lowest value, pt is distributed as pt * exp(-pt / ptScale). Both are in GeV.
constexpr double lowestPt = 0.04;
constexpr double ptScale = 0.2;

Vector drawVertex(Random& random, const BeamSpot& beamSpot) {
  const double x = beamSpot.x + beamWidth * random.gauss();
  const double y = beamSpot.y + beamWidth * random.gauss();
  const double z = beamSpot.z + beamLength * random.gauss();
  return {x, y, z};
}

Particle drawParticle(Random& random, const Vector& vertex) {
  // The sum of two exponential numbers is distributed as x * exp(-x).
  const double first = random.exponential();
  const double second = random.exponential();
  const double pt = lowestPt + ptScale * (first + second);

  const double phi = random.uniform(-std::numbers::pi, std::numbers::pi);
  const double eta = random.uniform(-maxEta, maxEta);
  const double turnSign = random.uniform() < 0.5 ? -1 : 1;
  return {vertex, pt, phi, std::sinh(eta), turnSign * curvatureTimesPt / pt};
}

}  // namespace

Vector Particle::position(double s) const {
  const double phiThere = phi + curvature * s;
  const double x = vertex[0] + (std::sin(phiThere) - std::sin(phi)) / curvature;
  const double y = vertex[1] - (std::cos(phiThere) - std::cos(phi)) / curvature;
  const double z = vertex[2] + s * cotTheta;
  return {x, y, z};
}

Vector Particle::direction(double s) const {
  const double phiThere = phi + curvature * s;
  return {std::cos(phiThere), std::sin(phiThere), cotTheta};
}

std::vector<Particle> collide(Random& random, double pileUp, double density, const BeamSpot& beamSpot) {
  std::vector<Particle> particles;
  const std::uint32_t collisions = 1 + random.poisson(pileUp);
  for (std::uint32_t collision = 0; collision < collisions; ++collision) {
    const Vector vertex = drawVertex(random, beamSpot);
    const std::uint32_t count = random.poisson(2 * maxEta * density);
    for (std::uint32_t i = 0; i < count; ++i) particles.push_back(drawParticle(random, vertex));
  }
  return particles;
}

}  // namespace pixreco::simulation
