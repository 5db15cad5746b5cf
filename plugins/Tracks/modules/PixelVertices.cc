#include <pixreco/Tracks/VertexFinder.h>
#include <pixreco/framework/Module.h>

#include "NotNegative.h"

namespace pixreco {

class PixelVertices : public Module {
  static constexpr VertexOptions defaults = {};

 public:
  Input<Tracks> tracks{this, "tracks", "The tracks to group"};

  Output<Vertices> vertices{this, "vertices", "The vertices, the hardest first", {.title = "vertices"}};
  Output<Tracks> linkedTracks{this, "tracks", "The same tracks, each with its vertex"};

  // The tracks that take part.
  Parameter<std::uint32_t> minHits{this, "minHits", defaults.minHits, "The fewest hits of a track that takes part"};
  Parameter<float> minPt{this, "minPt", defaults.minPt, "Its lowest transverse momentum, in GeV", notNegative()};

  // Clusters.
  Parameter<float> maxDistance{this, "maxDistance", defaults.maxDistance,
                               "Two tracks are near only within this distance in z, in cm", notNegative()};
  Parameter<float> maxDistanceChi2{this, "maxDistanceChi2", defaults.maxDistanceChi2,
                                   "And only if that distance squared is within this many variances", notNegative()};
  Parameter<float> maxSeedError{this, "maxSeedError", defaults.maxSeedError,
                                "A track with a larger error of z has the density 0, in cm", notNegative()};
  Parameter<std::uint32_t> minDensity{this, "minDensity", defaults.minDensity,
                                      "The lowest density of a peak that makes a vertex"};

  // The fits.
  Parameter<float> firstMaxChi2{this, "firstMaxChi2", defaults.firstMaxChi2,
                                "A track with a larger chi2 leaves its vertex in the first fit", notNegative()};
  Parameter<float> finalMaxChi2{this, "finalMaxChi2", defaults.finalMaxChi2, "The same for the fit after the split",
                                notNegative()};

  // The split.
  Parameter<std::uint32_t> splitMinNdof{this, "splitMinNdof", defaults.splitMinNdof,
                                        "A vertex is split only if its ndof reaches this"};
  Parameter<float> splitMinChi2{this, "splitMinChi2", defaults.splitMinChi2, "And only if its chi2 / ndof reaches this",
                                notNegative()};
  Parameter<float> splitMinSeparation{this, "splitMinSeparation", defaults.splitMinSeparation,
                                      "And only if the squared distance of its halves reaches this many variances",
                                      notNegative()};
  Parameter<std::uint32_t> splitRounds{this, "splitRounds", defaults.splitRounds,
                                       "The most rounds in which tracks may change sides; 0 turns the split off",
                                       between(0, 1000)};

  void produce(Event& event) const {
    finder().find(event.workspace(), event[tracks], {event.make(vertices), event.make(linkedTracks)});
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    // A vertex has a dozen tracks on average.
    const std::uint64_t expectedVertices = batch[tracks].capacity() / 4;
    finder().find(batch.workspace(), batch[tracks],
                  {batch.makeGrowing(vertices, expectedVertices), batch.makeLike(linkedTracks, batch[tracks])});
  }
#endif

 private:
  VertexFinder finder() const {
    return VertexFinder({.minHits = *minHits,
                         .minPt = *minPt,
                         .maxDistance = *maxDistance,
                         .maxDistanceChi2 = *maxDistanceChi2,
                         .maxSeedError = *maxSeedError,
                         .minDensity = *minDensity,
                         .firstMaxChi2 = *firstMaxChi2,
                         .finalMaxChi2 = *finalMaxChi2,
                         .splitMinNdof = *splitMinNdof,
                         .splitMinChi2 = *splitMinChi2,
                         .splitMinSeparation = *splitMinSeparation,
                         .splitRounds = *splitRounds});
  }
};
PIXRECO_MODULE(PixelVertices, "Groups tracks into vertices along the beam, and fits them");

}  // namespace pixreco
