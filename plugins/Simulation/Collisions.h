// The first step of the simulation: collisions make particles.
#pragma once

#include <array>
#include <vector>

#include <pixreco/conditions/BeamSpot.h>

#include "Random.h"

namespace pixreco::simulation {

/// A point or a direction in the detector's frame: x, y and z.
using Vector = std::array<double, 3>;

/// A charged particle on its helix. `s` is its path length in cm, projected on the transverse plane.
struct Particle {
  Vector position(double s) const;
  /// The derivative of the position by `s`.
  Vector direction(double s) const;

  Vector vertex;
  double pt;         ///< The transverse momentum, in GeV.
  double phi;        ///< The azimuth of the momentum at the vertex.
  double cotTheta;   ///< This is pz / pt.
  double curvature;  ///< In 1/cm. It is positive if phi grows along the path.
};

/// The particles of one bunch crossing. It has one collision, and on average `pileUp` more. Each collision makes on
/// average `density` particles in a unit of pseudorapidity.
std::vector<Particle> collide(Random& random, double pileUp, double density, const BeamSpot& beamSpot);

}  // namespace pixreco::simulation
