#pragma once

#include <pixreco/conditions/Geometry.h>

#include "Collisions.h"

namespace pixreco::simulation {

/// A particle's passage through the middle of a sensor, in the module's frame.
struct Crossing {
  std::uint32_t module, particle;
  double x, y;
  double slopeX, slopeY;  ///< per unit of depth
};

/// Finds the sensors that particles cross on their way out. They neither scatter nor lose energy.
class Tracker {
 public:
  explicit Tracker(Geometry geometry);

  /// By module, then by particle.
  std::vector<Crossing> crossings(std::span<const Particle> particles) const;

 private:
  struct Layer {
    std::uint32_t begin, end;
    bool barrel;
    double place;            // the mean radius or z of its modules
    double reach;            // how far from a module's centre a particle may pass that place and still cross it
    double lowest, highest;  // the range of the modules' z or radius
  };

  void crossLayer(const Layer& layer, const Particle& particle, std::uint32_t number,
                  std::vector<Crossing>& found) const;

  Geometry geometry_;
  std::vector<Layer> layers_;
};

}  // namespace pixreco::simulation
