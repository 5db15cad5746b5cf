#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include <pixreco/DataFormats/Region.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

struct FixedRegion : Module {
  Parameter<std::vector<std::uint16_t>> modules{this, "modules", required, "Module indices",
                                                between(0, phase1::modules - 1)};
  Output<Region> region{this, "region", "Those modules, in every event"};

  void produce(Event& event) const {
    const View<Region> listed = event.make(region).resize(modules->size());
    std::ranges::copy(*modules, listed.module().begin());
  }
};
PIXRECO_MODULE(FixedRegion, "Lists the same modules for regional unpacking in every event");

/// It runs on the host with either back end. The GPU's trigonometry differs in the last bits, which could change the
/// verdict on a module at the region's border.
struct RegionFromDirections : Module {
  /// The centre of a module.
  struct Centre {
    double xFromBeam;
    double yFromBeam;
    double z;
    double phi;
    std::uint16_t module;
    bool isInBarrel;
  };

  Input<Directions> directions{this, "directions", "Directions from the beam spot"};
  Parameter<double> deltaPhi{this, "deltaPhi", 0.5, "Half-width in azimuth, in radians", between(0, 4)};
  Parameter<double> deltaZ{this, "deltaZ", 24, "Half-length along the beam, in cm", between(0, 1e6)};
  Output<Region> region{this, "region", "The modules near any of them, ascending"};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};
  Condition<std::vector<Centre>> centres{this, [this](const Conditions& known) { return centresByPhi(known); }};

  std::vector<Centre> centresByPhi(const Conditions& known) const {
    const std::span<const ModuleGeometry> modules = known[geometry].modules().host();
    std::vector<Centre> all;
    for (std::size_t index = 0; index < modules.size(); ++index) {
      const double x = modules[index].position[0];
      const double y = modules[index].position[1];
      all.push_back({.xFromBeam = x - known[beamSpot].x,
                     .yFromBeam = y - known[beamSpot].y,
                     .z = modules[index].position[2],
                     .phi = std::atan2(y, x),
                     .module = static_cast<std::uint16_t>(index),
                     .isInBarrel = modules[index].barrel != 0});
    }
    std::ranges::sort(all, {}, &Centre::phi);
    return all;
  }

  /// Whether a direction can reach a module's part of the detector. Only forward directions reach the disks.
  static bool canReach(double eta, const Centre& centre) {
    constexpr double lowestEtaOfDisks = 1;
    if (centre.isInBarrel) return true;
    return centre.z > 0 ? eta > lowestEtaOfDisks : eta < -lowestEtaOfDisks;
  }

  /// Appends the modules near one direction.
  void addNear(double phi, double eta, std::span<const Centre> byPhi, TableBuilder<Region> found) const {
    constexpr double turn = 2 * std::numbers::pi;
    const double cosPhi = std::cos(phi);
    const double sinPhi = std::sin(phi);
    const double sinhEta = std::sinh(eta);
    // The window in azimuth may reach past -pi or +pi, so it is also tried one turn lower and one turn higher.
    for (const double shift : {-turn, 0., turn}) {
      const double middle = std::remainder(phi, turn) + shift;
      const auto first = std::ranges::lower_bound(byPhi, middle - *deltaPhi, {}, &Centre::phi);
      const auto end = std::ranges::upper_bound(byPhi, middle + *deltaPhi, {}, &Centre::phi);
      for (const Centre& centre : std::span(first, end)) {
        const double distanceAlongPhi = centre.xFromBeam * cosPhi + centre.yFromBeam * sinPhi;
        const double zOfDirection = distanceAlongPhi * sinhEta;
        if (canReach(eta, centre) && std::abs(centre.z - zOfDirection) <= *deltaZ) found.append({centre.module});
      }
    }
  }

  void produce(Event& event) const {
    const TableBuilder<Region> found = event.make(region);
    const View<const Directions> all = event[directions];
    for (std::uint32_t i = 0; i < all.rows(); ++i) {
      if (!std::isfinite(all.phi(i)) || !std::isfinite(all.eta(i))) {
        throw std::invalid_argument(
            fmt::format("direction {} is (phi {}, eta {}), which is not finite", i, all.phi(i), all.eta(i)));
      }
      addNear(all.phi(i), all.eta(i), event[centres], found);
    }
    const std::span<std::uint16_t> modules = found.view().module();
    std::ranges::sort(modules);
    const auto repeats = std::ranges::unique(modules);
    found.resize(modules.size() - repeats.size());
  }
};
PIXRECO_MODULE(RegionFromDirections, "Lists the modules around each event's directions, for regional unpacking");

}  // namespace pixreco
