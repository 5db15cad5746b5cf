#include <pixreco/Tracks/TrackFinder.h>
#include <pixreco/framework/Module.h>

#include "NotNegative.h"
#include "TrackSettings.h"

namespace pixreco {

class PixelTracks : public Module {
  static inline const TrackOptions defaults = {};

 public:
  Input<Hits> hits{this, "hits", "The hits to join, in the order of their layers"};

  Output<Tracks> tracks{this, "tracks", "The tracks that are kept, without their vertices", {.title = "tracks"}};
  Output<TrackHits> trackHits{this, "trackHits", "Their hits"};
  Output<TrackCounts> counts{this, "counts", "The number of tuples"};

  Parameter<PairsSetting> pairs{this, "pairs", required,
                                "The pairs of layers, by name. Each has layers, window and maxDr, and may have start, "
                                "innerZ, innerR, outerZ, outerR and deltaZ"};
  Parameter<std::uint32_t> minHits{this, "minHits", defaults.minHits,
                                   "The fewest hits of a track: 4 for quadruplets, 3 for triplets",
                                   between(3, TrackOptions::maxHitsPerTrack)};

  // Doublets.
  Parameter<float> maxZ0{this, "maxZ0", defaults.maxZ0,
                         "How far from the beam spot a doublet's line may meet the beam, in cm", notNegative()};
  Parameter<float> doubletMinPt{this, "doubletMinPt", defaults.doubletMinPt,
                                "The lowest transverse momentum of a doublet, in GeV", notNegative()};
  Parameter<float> radiusPerGeV{this, "radiusPerGeV", defaults.radiusPerGeV,
                                "Turns that momentum into a radius, in cm/GeV; it is 333.6 over the field in tesla",
                                notNegative()};
  Parameter<std::vector<float>> maxSizeDifference{
      this, "maxSizeDifference", defaults.maxSizeDifference,
      "Barrel to barrel: the most that the two clusterSizeY may differ, by the inner hit's layer", notNegative()};
  Parameter<std::vector<float>> minSize{this, "minSize", defaults.minSize,
                                        "Barrel to disk: the least clusterSizeY of the inner hit, by its layer",
                                        notNegative()};
  Parameter<float> sizePerSlope{this, "sizePerSlope", defaults.sizePerSlope,
                                "Barrel to disk: the clusterSizeY expected for dz/dr = 1; it is 8 thickness / pitch",
                                notNegative()};
  Parameter<float> maxSizeResidual{this, "maxSizeResidual", defaults.maxSizeResidual,
                                   "Barrel to disk: the most that clusterSizeY may differ from the expected",
                                   notNegative()};
  Parameter<bool> idealConditions{this, "idealConditions", defaults.idealConditions,
                                  "If false, the sizes of clusters in the inner ladders of layer 0 are not trusted"};
  Parameter<std::optional<InnerLaddersSetting>> innerLadders{
      this,
      "innerLadders",
      {},
      "Which those are: {modulesPerLadder: N, first: 0 or 1}, and every second ladder from there"};

  // Connections.
  Parameter<std::vector<float>> maxKink{this, "maxKink", defaults.maxKink,
                                        "The largest kink in r and z at 1 GeV, in rad, by the middle hit's layer",
                                        notNegative()};
  Parameter<float> kinkMinPt{this, "kinkMinPt", defaults.kinkMinPt,
                             "The transverse momentum to which that kink is scaled, in GeV", notNegative()};
  Parameter<float> maxCurvature{this, "maxCurvature", defaults.maxCurvature,
                                "Of the circle through three hits, in 1/cm", notNegative()};
  Parameter<std::vector<float>> maxDca{
      this, "maxDca", defaults.maxDca,
      "The largest distance of that circle from the beam, in cm, by the first hit's layer", notNegative()};
  Parameter<float> fishboneCos2{this, "fishboneCos2", defaults.fishboneCos2,
                                "Two cells are parallel if the squared cosine of their angle reaches this",
                                notNegative()};

  // The fit.
  Parameter<float> radiationLengthsPerCm{this, "radiationLengthsPerCm", defaults.radiationLengthsPerCm,
                                         "The material along a track", notNegative()};
  Parameter<float> scatteringScale{this, "scatteringScale", defaults.scatteringScale,
                                   "A factor on the variance of multiple scattering", notNegative()};
  Parameter<float> scatteringMaxPt{this, "scatteringMaxPt", defaults.scatteringMaxPt,
                                   "Stiffer tracks are taken to scatter as if they had this momentum, in GeV",
                                   notNegative()};

  // Quality.
  Parameter<float> chi2Scale{this, "chi2Scale", defaults.chi2Scale,
                             "A track's chi2 must be below this times the polynomial", notNegative()};
  Parameter<std::vector<float>> chi2Polynomial{this,
                                               "chi2Polynomial",
                                               {defaults.chi2Polynomial.begin(), defaults.chi2Polynomial.end()},
                                               "The coefficients of 1, pt, pt^2 and pt^3"};
  Parameter<float> chi2MaxPt{this, "chi2MaxPt", defaults.chi2MaxPt,
                             "Above this momentum the polynomial stays constant, in GeV", notNegative()};
  Parameter<float> maxZip{this, "maxZip", defaults.maxZip, "The limit on |zip|, in cm", notNegative()};
  Parameter<float> maxTip{this, "maxTip", defaults.maxTip, "The limit on |tip| with four hits or more, in cm",
                          notNegative()};
  Parameter<float> minPt{this, "minPt", defaults.minPt, "The limit on pt with four hits or more, in GeV",
                         notNegative()};
  Parameter<float> tripletMaxTip{this, "tripletMaxTip", defaults.tripletMaxTip,
                                 "The limit on |tip| with three hits, in cm", notNegative()};
  Parameter<float> tripletMinPt{this, "tripletMinPt", defaults.tripletMinPt, "The limit on pt with three hits, in GeV",
                                notNegative()};

  // Limits.
  Parameter<std::uint32_t> maxDoublets{this, "maxDoublets", defaults.maxDoublets, "An event with more doublets fails",
                                       between(1, TrackOptions::highestLimit)};
  Parameter<std::uint32_t> maxConnections{this, "maxConnections", defaults.maxConnections,
                                          "An event with more connections fails",
                                          between(1, TrackOptions::highestLimit)};
  Parameter<std::uint32_t> maxTuples{this, "maxTuples", defaults.maxTuples, "An event with more tuples fails",
                                     between(1, TrackOptions::highestLimit)};

  Condition<Geometry> geometry{this};
  Condition<MagneticField> field{this};
  Condition<TrackFinder> finder{this, [this](const Conditions& conditions) { return makeFinder(conditions); }};

  void produce(Event& event) const {
    event[finder].find(event.workspace(), event[hits], {event.make(tracks), event.make(trackHits), event.make(counts)});
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    // At the LHC's pile-up there is a track for every 15 to 30 hits.
    const std::uint64_t expectedTracks = batch[hits].capacity() / 12;
    batch[finder].find(batch.workspace(), batch[hits],
                       {batch.makeGrowing(tracks, expectedTracks), batch.makeGrowing(trackHits, 4 * expectedTracks),
                        batch.makePerEvent(counts)});
  }
#endif

 private:
  TrackFinder makeFinder(const Conditions& conditions) const {
    try {
      return {options(), conditions[geometry], conditions[field]};
    } catch (const InvalidTrackOption& invalid) {
      failAtKey(invalid);
    }
  }

  /// The library knows which option is wrong, and only the configuration knows where that was written.
  [[noreturn]] void failAtKey(const InvalidTrackOption& invalid) const {
    if (!invalid.pair.empty()) settingOf(pairs).at(invalid.pair).fail(invalid.cause);
    for (const auto* parameter : declarationsOf(*this).parameters) {
      if (descriptionOf(*parameter).name == invalid.option) parameter->fail(invalid.cause);
    }
    throw ConfigurationError(invalid.what());
  }

  std::array<float, 4> polynomial() const {
    const std::vector<float>& terms = *chi2Polynomial;
    if (terms.size() != 4) chi2Polynomial.fail("expected four coefficients");
    return {terms[0], terms[1], terms[2], terms[3]};
  }

  std::optional<InnerLadders> ladders() const {
    if (!innerLadders->has_value()) return std::nullopt;
    return innerLadders->value().ladders;
  }

  TrackOptions options() const {
    return {.pairs = pairs->pairs,
            .minHits = *minHits,
            .maxZ0 = *maxZ0,
            .doubletMinPt = *doubletMinPt,
            .radiusPerGeV = *radiusPerGeV,
            .maxSizeDifference = *maxSizeDifference,
            .minSize = *minSize,
            .sizePerSlope = *sizePerSlope,
            .maxSizeResidual = *maxSizeResidual,
            .idealConditions = *idealConditions,
            .innerLadders = ladders(),
            .maxKink = *maxKink,
            .kinkMinPt = *kinkMinPt,
            .maxCurvature = *maxCurvature,
            .maxDca = *maxDca,
            .fishboneCos2 = *fishboneCos2,
            .radiationLengthsPerCm = *radiationLengthsPerCm,
            .scatteringScale = *scatteringScale,
            .scatteringMaxPt = *scatteringMaxPt,
            .chi2Scale = *chi2Scale,
            .chi2Polynomial = polynomial(),
            .chi2MaxPt = *chi2MaxPt,
            .maxZip = *maxZip,
            .maxTip = *maxTip,
            .minPt = *minPt,
            .tripletMaxTip = *tripletMaxTip,
            .tripletMinPt = *tripletMinPt,
            .maxDoublets = *maxDoublets,
            .maxConnections = *maxConnections,
            .maxTuples = *maxTuples};
  }
};
PIXRECO_MODULE(PixelTracks, "Joins hits into tracks with a cellular automaton, and fits them with broken lines");

}  // namespace pixreco
