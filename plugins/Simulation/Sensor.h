// The third step of the simulation: a crossing leaves charge in pixels.
#pragma once

#include <span>

#include <pixreco/DataFormats/Truth.h>

#include "ChargeMap.h"
#include "Random.h"

namespace pixreco::simulation {

/// A module's silicon and its pixels.
class Sensor {
 public:
  Sensor(const ModuleGeometry& module, Geometry::Sensors kind);

  double halfWidth() const { return 0.5 * module_.x.pitch * static_cast<double>(rowAtPitch_.size()); }
  double halfLength() const { return 0.5 * module_.y.pitch * static_cast<double>(columnAtPitch_.size()); }

  /// Adds the charge that drifts to each pixel, and returns all the charge that the particle set free.
  float ionise(const Crossings::Row& crossing, Random& random, ChargeMap& map) const;

 private:
  const ModuleGeometry& module_;
  // The pixel at each pitch from the sensor's edge. A big pixel takes two pitches.
  std::span<const std::uint16_t> rowAtPitch_, columnAtPitch_;
};

}  // namespace pixreco::simulation
