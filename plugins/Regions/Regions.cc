#include <fmt/format.h>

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
    std::ranges::copy(*modules, event.make(region).resize(modules->size()).module().begin());
  }
};
PIXRECO_MODULE(FixedRegion, "Lists the same modules for regional unpacking in every event");

/// It runs on the host for either back end: the GPU's trigonometry could tip a module on the region's border.
struct RegionFromDirections : Module {
  struct Centre {
    double x, y, z, phi;  // x and y from the beam spot
    std::uint16_t module;
    bool barrel;
  };

  Input<Directions> directions{this, "directions", "Directions from the beam spot"};
  Parameter<double> deltaPhi{this, "deltaPhi", 0.5, "Half-width in azimuth, in radians", between(0, 4)};
  Parameter<double> deltaZ{this, "deltaZ", 24, "Half-length along the beam, in cm", between(0, 1e6)};
  Output<Region> region{this, "region", "The modules near any of them, ascending"};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};
  Condition<std::vector<Centre>> centres{
      this, [this](const Conditions& known) {
        std::vector<Centre> all;
        for (const ModuleGeometry& module : known[geometry].modules().host()) {
          const double x = module.position[0], y = module.position[1];
          all.push_back({x - known[beamSpot].x, y - known[beamSpot].y, module.position[2], std::atan2(y, x),
                         static_cast<std::uint16_t>(all.size()), module.barrel != 0});
        }
        std::ranges::sort(all, {}, &Centre::phi);
        return all;
      }};

  void addNear(double phi, double eta, std::span<const Centre> byPhi, TableBuilder<Region> found) const {
    constexpr double turn = 2 * std::numbers::pi;
    const double cosPhi = std::cos(phi), sinPhi = std::sin(phi), sinhEta = std::sinh(eta);
    for (const double wrap : {-turn, 0., turn}) {
      const double middle = std::remainder(phi, turn) + wrap;
      for (auto centre = std::ranges::lower_bound(byPhi, middle - *deltaPhi, {}, &Centre::phi);
           centre != byPhi.end() && centre->phi <= middle + *deltaPhi; ++centre) {
        const bool onThatSide = centre->barrel || (centre->z > 0 ? eta > 1 : eta < -1);
        const double z = (centre->x * cosPhi + centre->y * sinPhi) * sinhEta;
        if (onThatSide && std::abs(centre->z - z) <= *deltaZ) found.append({centre->module});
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
    found.resize(std::ranges::unique(modules).begin() - modules.begin());
  }
};
PIXRECO_MODULE(RegionFromDirections, "Lists the modules around each event's directions, for regional unpacking");

}  // namespace pixreco
