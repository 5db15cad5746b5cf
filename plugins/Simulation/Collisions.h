#pragma once

#include <array>
#include <vector>

#include <pixreco/conditions/BeamSpot.h>

#include "Random.h"

namespace pixreco::simulation {

using Vector = std::array<double, 3>;

/// A charged particle on its helix. `s` is the path length in cm, projected on the transverse plane.
struct Particle {
  Vector position(double s) const;
  Vector direction(double s) const;  ///< the derivative of the position

  Vector vertex;
  double pt, phi, cotTheta;
  double curvature;  ///< signed, in 1/cm
};

/// The particles of one bunch crossing; `density` of them for each collision and unit of pseudorapidity.
std::vector<Particle> collide(Random& random, double pileUp, double density, const BeamSpot& beamSpot);

}  // namespace pixreco::simulation
