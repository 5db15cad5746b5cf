// The second step of the simulation: particles cross sensors.
#pragma once

#include <vector>

#include <pixreco/conditions/MagneticField.h>

#include "Generator.h"
#include "Layer.h"

namespace pixreco::simulation {

/// Follows particles from layer to layer, for at most one turn, until they leave the detector. They scatter, but lose
/// no energy.
class Tracker {
 public:
  Tracker(const Geometry& geometry, MagneticField field, double radiationLengthsPerCm);

  /// The crossings are sorted by module, and then by particle. They have no charge yet.
  std::vector<Crossings::Row> crossings(const BunchCrossing& bunch, Random& random) const;

 private:
  Helix helixOf(const Particle& particle, const Vector& origin) const;
  void follow(Helix helix, double momentum, std::uint32_t particle, Random& random,
              std::vector<Crossings::Row>& found) const;
  Helix scattered(const Helix& helix, double momentum, double path, Random& random) const;

  MagneticField field_;
  double radiationLengthsPerCm_;
  std::vector<Layer> barrels_;  // By radius.
  std::vector<Layer> disks_;    // By z.
  double outerRadius_ = 0;
  const Tabulated* gauss_ = &Tabulated::gauss();
};

}  // namespace pixreco::simulation
