// The second step of the simulation: particles cross sensors.
#pragma once

#include <span>
#include <vector>

#include <pixreco/conditions/Geometry.h>

#include "Collisions.h"

namespace pixreco::simulation {

/// A particle's passage through the middle of a sensor, in the module's frame.
struct Crossing {
  std::uint32_t module = 0;
  std::uint32_t particle = 0;
  double x, y;
  double slopeX, slopeY;  ///< How far the particle moves in x and y for each unit of depth.
};

/// Finds the sensors that particles cross on their way out. The particles neither scatter nor lose energy.
class Tracker {
 public:
  explicit Tracker(Geometry geometry);

  /// The crossings are sorted by module, and then by particle.
  std::vector<Crossing> crossings(std::span<const Particle> particles) const;

 private:
  /// A layer, simplified to a cylinder or a disk, so that most modules can be ruled out quickly.
  struct Layer {
    std::uint32_t firstModule, endModule;
    bool barrel = false;
    double place = 0;  ///< The cylinder's radius or the disk's z, which is the mean over its modules.
    double reach = 0;  ///< A particle that passes the surface further than this from a module's centre misses it.
    // The modules' centres lie in this range of z on a cylinder, or of the radius on a disk.
    double lowest = INFINITY;
    double highest = -INFINITY;
  };

  Layer describeLayer(std::uint32_t firstModule, std::uint32_t endModule) const;
  void crossLayer(const Layer& layer, const Particle& particle, std::uint32_t number,
                  std::vector<Crossing>& found) const;

  Geometry geometry_;
  std::vector<Layer> layers_;
};

}  // namespace pixreco::simulation
