#pragma once

#include <pixreco/DataFormats/Region.h>
#include <pixreco/DataFormats/SimHits.h>
#include <pixreco/framework/NumberedSource.h>

#include "Sensor.h"

namespace pixreco::simulation {

/// What both simulations share: everything up to the charge in each pixel.
struct SimulatedSource : NumberedSource {
  /// Real collisions have a density of about 6. The rest stands in for the secondaries and loopers, which are not
  /// simulated, and is set to give each detector its expected occupancy.
  struct Defaults {
    double pileUp, density, threshold;
  };

  explicit SimulatedSource(Defaults usual) : defaults(usual) {}

  const Defaults defaults;

  Parameter<std::uint64_t> seed{this, "seed", 1, "An event depends only on this and its number"};
  Parameter<double> pileUp{this, "pileUp", defaults.pileUp, "Mean number of collisions beside the first",
                           between(0, 2000)};
  Parameter<double> density{this, "density", defaults.density,
                            "Charged particles for each collision and unit of pseudorapidity", between(0, 100)};
  Parameter<double> threshold{this, "threshold", defaults.threshold,
                              "Least charge of a pixel that is read out, in electrons", between(0, 1e6)};
  Parameter<std::uint32_t> leadingParticles{this, "leadingParticles", 1,
                                            "How many of the hardest particles give `directions`"};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};
  Condition<Tracker> tracker{this, [this](const Conditions& known) { return Tracker(known[geometry]); }};

  static constexpr const char* truthHelp = "Where the particles crossed the sensors";
  static constexpr const char* directionsHelp =
      "The hardest particles with eta from -2.5 to 2.5, as a trigger might give them";

  /// The pixels over the threshold, by module, column and row.
  std::vector<Deposit> simulate(const Event& event, TableBuilder<SimHits> truth,
                                TableBuilder<Directions> directions) const;
};

}  // namespace pixreco::simulation
