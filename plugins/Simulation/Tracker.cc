#include "Tracker.h"

#include <algorithm>
#include <numbers>

#include "RadixSort.h"

namespace pixreco::simulation {

Tracker::Tracker(const Geometry& geometry, MagneticField field, double radiationLengthsPerCm)
    : field_(field), radiationLengthsPerCm_(radiationLengthsPerCm) {
  constexpr double clearance = 1;  // cm; a particle may meet a tilted disk before it reaches the disk's mean z
  for (std::uint32_t index = 0; index < geometry.layers(); ++index) {
    if (geometry.layerStart()[index] == geometry.layerStart()[index + 1]) continue;
    Layer layer(geometry, index);
    outerRadius_ = std::max(outerRadius_, layer.outerRadius() + clearance);
    std::vector<Layer>& ofItsKind = layer.isBarrel() ? barrels_ : disks_;
    ofItsKind.push_back(std::move(layer));
  }
  std::ranges::stable_sort(barrels_, {}, &Layer::place);
  std::ranges::stable_sort(disks_, {}, &Layer::place);
}

Helix Tracker::helixOf(const Particle& particle, const Vector& origin) const {
  const double expEta = std::exp(particle.eta);  // This is several times faster than std::sinh.
  return {.position = origin,
          .cosPhi = std::cos(particle.phi),
          .sinPhi = std::sin(particle.phi),
          .cotTheta = 0.5 * (expEta - 1 / expEta),
          .curvature = -particle.charge * field_.gevPerCm() / particle.pt};
}

/// Gives a particle the kink from all the material along a path. This is Highland's formula, with beta = 1.
Helix Tracker::scattered(const Helix& helix, double momentum, double path, Random& random) const {
  constexpr double scatteringGeV = 0.0136;
  constexpr double logWeight = 0.038;
  const double material = path * helix.secant() * radiationLengthsPerCm_;
  if (material <= 0) return helix;
  const double angle = scatteringGeV / momentum * std::sqrt(material) * (1 + logWeight * std::log(material));
  const auto [leftwards, upwards] = gauss_->drawTwo(random);
  return helix.deflected(angle * leftwards, angle * upwards);
}

void Tracker::follow(Helix helix, double momentum, std::uint32_t particle, Random& random,
                     std::vector<Crossings::Row>& found) const {
  auto nextBarrel = barrels_.begin();
  const bool towardsPlusZ = helix.cotTheta >= 0;
  const std::ptrdiff_t disksBelow =
      std::ranges::lower_bound(disks_, helix.position[2], {}, &Layer::place) - disks_.begin();
  std::ptrdiff_t nextDisk = towardsPlusZ ? disksBelow : disksBelow - 1;

  double turned = 0;
  double pathSinceKink = 0;
  while (true) {
    const bool hasBarrel = nextBarrel != barrels_.end();
    const bool hasDisk = nextDisk >= 0 && nextDisk < std::ssize(disks_) && (helix.cotTheta >= 0) == towardsPlusZ;
    const double toCylinder = helix.pathToCylinder(hasBarrel ? nextBarrel->place() : outerRadius_);
    const double toDisk = hasDisk ? (disks_[nextDisk].place() - helix.position[2]) / helix.cotTheta : never;

    const Layer* layer = nullptr;
    if (toDisk < toCylinder) {
      layer = &disks_[nextDisk];
      nextDisk += towardsPlusZ ? 1 : -1;
    } else if (hasBarrel && toCylinder != never) {
      layer = &*nextBarrel;
      ++nextBarrel;
    } else {
      return;
    }

    const double path = std::min(toCylinder, toDisk);
    turned += std::abs(helix.curvature) * path;
    if (turned > 2 * std::numbers::pi) return;
    helix = helix.advanced(path);
    pathSinceKink += path;

    // The material since the last kink acts in the layer's last sensor, where most of a real detector's material is.
    const std::optional<double> toLastSensor = layer->cross(helix, particle, found);
    if (!toLastSensor) continue;
    helix = scattered(helix.advanced(*toLastSensor), momentum, pathSinceKink + *toLastSensor, random);
    pathSinceKink = 0;
  }
}

std::vector<Crossings::Row> Tracker::crossings(const BunchCrossing& bunch, Random& random) const {
  std::vector<Crossings::Row> found;
  for (std::uint32_t number = 0; number < bunch.particles.size(); ++number) {
    const Particle& particle = bunch.particles[number];
    const Helix helix = helixOf(particle, bunch.collisions[particle.collision]);
    follow(helix, particle.pt * helix.secant(), number, random, found);
  }
  radixSort(std::span(found), [](const Crossings::Row& crossing) { return std::uint32_t{crossing.detectorIndex}; });
  return found;
}

}  // namespace pixreco::simulation
