#pragma once

#include <pixreco/DataFormats/TruthLinks.h>
#include <pixreco/framework/Module.h>

namespace pixreco::monitoring {

/// As a member of a module, this gives it the input `links`, which takes the tables of a TruthLinker.
struct LinkInputs {
  /// Add `optional` if the module can do without them.
  explicit LinkInputs(Module* owner, auto... need)
      : hits(owner, "links", "The hits' links to the truth", need...),
        tracks(owner, "links", "The tracks' links", need...),
        particles(owner, "links", "The particles' links", need...),
        vertices(owner, "links", "The vertices' links", need...),
        collisions(owner, "links", "The collisions' links", need...) {}

  bool connected() const { return hits.connected(); }

  Input<HitLinks> hits;
  Input<TrackLinks> tracks;
  Input<ParticleLinks> particles;
  Input<VertexLinks> vertices;
  Input<CollisionLinks> collisions;
};

}  // namespace pixreco::monitoring
