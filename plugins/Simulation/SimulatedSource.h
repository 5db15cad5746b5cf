#pragma once

#include <pixreco/DataFormats/Region.h>
#include <pixreco/DataFormats/SimHits.h>
#include <pixreco/framework/NumberedSource.h>

#include "Sensor.h"

namespace pixreco::simulation {

/// What both simulations share, which is everything up to the charge in each pixel:
///
///     collide() -> particles -> Tracker -> crossings -> Sensor -> deposits -> readOut() -> pixels
struct SimulatedSource : NumberedSource {
  /// The defaults of the parameters that differ between the detectors.
  struct Defaults {
    double pileUp;
    /// Real collisions have a density of about 6. The rest stands in for secondaries and loopers, which are not
    /// simulated, and is chosen to give each detector its expected occupancy.
    double density;
    double threshold;
  };

  explicit SimulatedSource(Defaults ofDetector) : defaults(ofDetector) {}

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

  /// Fills the two tables, and returns the pixels over the threshold, sorted by module, column and row.
  std::vector<Deposit> simulate(const Event& event, TableBuilder<SimHits> truth,
                                TableBuilder<Directions> directions) const;

  /// Guesses an event's size before it is made, from the bytes that one collision adds for each unit of `density`.
  std::size_t expectedBytes(double bytesPerDensity) const {
    return static_cast<std::size_t>(bytesPerDensity * *density * (*pileUp + 1));
  }
};

}  // namespace pixreco::simulation
