#pragma once

#include <pixreco/DataFormats/Region.h>
#include <pixreco/framework/NumberedSource.h>

#include "../common/TruthOutputs.h"
#include "Readout.h"
#include "Tracker.h"

namespace pixreco::simulation {

/// What both simulations share, which is everything up to the charge in each pixel:
///
///     Generator -> particles -> Tracker -> crossings -> Sensor -> charges -> Readout -> signals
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
  Generator generator{this, defaults.pileUp, defaults.density};
  Parameter<std::optional<double>> tesla{
      this, "field", {}, "The true field in tesla, which may be 0; by default the conditions'", between(-100, 100)};
  Parameter<double> radiationLengthsPerCm{this, "radiationLengthsPerCm", 0.00375,
                                          "The material that particles scatter in; 0 for none", between(0, 1)};
  Readout readout{this, defaults.threshold};
  Parameter<std::uint32_t> leadingParticles{this, "leadingParticles", 1,
                                            "How many of the hardest particles give `directions`"};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};
  Condition<MagneticField> field{this, optional};
  Condition<Tracker> tracker{this, [this](const Conditions& known) {
                               return Tracker(known[geometry], trueField(known), *radiationLengthsPerCm);
                             }};

  static constexpr const char* directionsHelp =
      "The hardest particles with eta from -2.5 to 2.5, as a trigger might give them";

  void beginJob(const JobInfo& /*job*/) override { generator.check(); }

  MagneticField trueField(const Conditions& known) const;

  /// Fills the tables, and returns the pixels over the threshold, sorted by module.
  std::vector<Signal> simulate(const Event& event, const TruthBuilders& truth,
                               TableBuilder<Directions> directions) const;

  /// Guesses an event's size before it is made, from the bytes that a particle adds, and those of a full detector.
  std::size_t expectedBytes(double bytesPerParticle, double bytesIfAllPixelsFired) const {
    const double ofParticles = bytesPerParticle * generator.expectedParticles();
    return static_cast<std::size_t>(ofParticles + bytesIfAllPixelsFired * readout.noiseOccupancy());
  }
};

}  // namespace pixreco::simulation
