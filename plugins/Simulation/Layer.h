#pragma once

#include <optional>
#include <vector>

#include <pixreco/DataFormats/Truth.h>
#include <pixreco/conditions/Geometry.h>

#include "Helix.h"

namespace pixreco::simulation {

/// The modules of one layer, which lie near a cylinder or a disk. They are grouped in rings and sorted by azimuth, so
/// that only a few have to be tried for a particle.
class Layer {
 public:
  /// The layer must have a module.
  Layer(const Geometry& geometry, std::uint32_t layer);

  bool isBarrel() const { return isBarrel_; }
  /// The cylinder's radius or the disk's z.
  double place() const { return place_; }
  /// No part of a module is further from the z axis.
  double outerRadius() const { return isBarrel_ ? place_ + halfDepth_ : along_.high; }

  /// Appends the crossings of a particle that has reached the cylinder or the disk. If there are any, it returns the
  /// path from there to the last of them, which may be negative.
  std::optional<double> cross(const Helix& helix, std::uint32_t particle, std::vector<Crossings::Row>& found) const;

 private:
  /// A stretch along the layer's surface: of z on a cylinder, and of the radius on a disk.
  struct Stretch {
    void include(double value) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
    bool isNear(double value, double margin) const { return std::max(low - value, value - high) <= margin; }

    double low = never;
    double high = -never;
  };

  struct Plane {
    Vector centre, xAxis, yAxis, normal;
    double halfWidth, halfLength;
    std::uint16_t module;
  };

  /// Modules at about the same place along the surface.
  struct Ring {
    Stretch along;
    double halfAzimuth = 0;  ///< No module reaches further from the azimuth of its centre.
    /// The rows of planes_ by azimuth, for three turns from -3 pi on, so that no window has to wrap around.
    std::vector<std::uint32_t> planes;
    std::vector<std::uint32_t> firstInBin;  ///< Where each bin of azimuth begins in `planes`.
  };

  static std::optional<double> crossPlane(const Plane& plane, Helix helix, Crossings::Row& crossing);

  double alongOf(const Vector& point) const;
  double depthOf(const Vector& point) const;
  void addRing(std::uint32_t firstPlane, std::uint32_t endPlane);

  bool isBarrel_;
  double place_ = 0;
  double halfDepth_ = 0;  // The modules lie up to this far before and behind the cylinder or the disk.
  Stretch along_;
  std::vector<Plane> planes_;
  std::vector<Ring> rings_;
};

}  // namespace pixreco::simulation
