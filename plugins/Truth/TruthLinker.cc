#include <fmt/format.h>

#include <pixreco/framework/Module.h>

#include "../common/CheckTruth.h"
#include "Linking.h"

namespace pixreco::truth {

class TruthLinker : public Module {
 public:
  Input<Collisions> collisions{this, "truth", "The true collisions"};
  Input<Particles> particles{this, "truth", "Their particles"};
  Input<Crossings> crossings{this, "truth", "Where those crossed the sensors"};
  Input<Hits> hits{this, "hits", "The hits"};
  Input<Tracks> tracks{this, "tracks", "The tracks; with `vertices`, those that know their vertex", optional};
  Input<TrackHits> trackHits{this, "trackHits", "Their hits", optional};
  Input<Vertices> vertices{this, "vertices", "The vertices", optional};

  Output<TrackLinks> trackLinks{this, "tracks", "Each track's particle, residuals and pulls"};
  Output<ParticleLinks> particleLinks{this, "particles", "Each particle's track"};
  Output<VertexLinks> vertexLinks{this, "vertices", "Each vertex's collision, residual and pull"};
  Output<CollisionLinks> collisionLinks{this, "collisions", "Each collision's vertex"};
  Output<HitLinks> hitLinks{this, "hits", "Each hit's crossing and residuals"};

  Parameter<float> minTrackPurity{this, "minTrackPurity", 0.75F,
                                  "A track is a fake unless one particle has more than this share of its hits",
                                  between(0, 0.999)};
  Parameter<float> minVertexPurity{this, "minVertexPurity", 0.5F,
                                   "A vertex is a fake unless one collision has more than this share of its tracks",
                                   between(0, 0.999)};

  Condition<Geometry> geometry{this};
  Condition<MagneticField> field{this, optional};

  void beginJob(const JobInfo& /*job*/) override {
    if (tracks.connected() != trackHits.connected())
      throw ConfigurationError("give both of the inputs 'tracks' and 'trackHits', or neither");
    if (vertices.connected() && !tracks.connected())
      throw ConfigurationError("the input 'vertices' needs 'tracks' and 'trackHits' too");
  }

  void produce(Event& event) const {
    const Truth known{event[collisions], event[particles], event[crossings]};
    const FoundTracks found{rowsOf(event, tracks), rowsOf(event, trackHits)};
    const View<const Vertices> grouped = rowsOf(event, vertices);
    checkInputs(known, event[hits], event[geometry]);
    checkTracks(found, event[hits].rows());
    if (vertices.connected()) checkVertices(grouped, found.tracks);

    const View<HitLinks> ofHits = event.make(hitLinks).resize(event[hits].rows());
    const View<ParticleLinks> ofParticles = event.make(particleLinks).resize(known.particles.rows());
    const View<TrackLinks> ofTracks = event.make(trackLinks).resize(found.tracks.rows());
    const View<VertexLinks> ofVertices = event.make(vertexLinks).resize(grouped.rows());
    const View<CollisionLinks> ofCollisions = event.make(collisionLinks).resize(known.collisions.rows());

    const ParticlesOfHits particlesOfHits = linkHits(known, event[hits], event[geometry], ofHits, ofParticles);
    const MagneticField bending = event.has(field) ? event[field] : MagneticField{};
    linkTracks(known, found, particlesOfHits, bending, *minTrackPurity, ofTracks, ofParticles);
    linkVertices(known, grouped, found.tracks, ofTracks, *minVertexPurity, ofVertices, ofCollisions);
  }

 private:
  template <class T>
  static View<const T> rowsOf(const Event& event, const Input<T>& input) {
    return input.connected() ? event[input] : View<const T>{};
  }

  static void checkInputs(const Truth& known, View<const Hits> allHits, const Geometry& detector) {
    checkTruth(known.collisions, known.particles, known.crossings);
    checkIndices(known.crossings.detectorIndex(), detector.modules().size(), "crossing", "module");
    checkIndices(allHits.detectorIndex(), detector.modules().size(), "hit", "module");
  }

  static void checkTracks(const FoundTracks& found, std::uint32_t hitCount) {
    checkIndices(found.hits.hit(), hitCount, "track hit", "hit");
    for (std::uint32_t row = 0; row < found.tracks.rows(); ++row) {
      if (std::uint64_t{found.tracks.firstHit(row)} + found.tracks.nHits(row) > found.hits.rows())
        throw std::runtime_error(fmt::format("the hits of track {} lie beyond the end of 'trackHits'", row));
    }
  }

  static void checkVertices(View<const Vertices> grouped, View<const Tracks> allTracks) {
    bool anyHasVertex = false;
    for (const std::int32_t vertex : allTracks.vertex()) {
      if (vertex == noVertex) continue;
      anyHasVertex = true;
      if (vertex < 0 || vertex >= std::int64_t{grouped.rows()})
        throw std::runtime_error(
            fmt::format("a track refers to vertex {}, but there are only {}", vertex, grouped.rows()));
    }
    if (grouped.rows() > 0 && !anyHasVertex)
      throw std::runtime_error(
          "no track has a vertex; as 'tracks', give the output of the module that finds the vertices");
  }
};
PIXRECO_MODULE(TruthLinker, "Links hits, tracks and vertices to a simulation's crossings, particles and collisions");

}  // namespace pixreco::truth
