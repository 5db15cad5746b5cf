// The three steps of linking. Each fills tables that have their rows already. The rows that the inputs refer to must
// exist.
#pragma once

#include <vector>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/Truth.h>
#include <pixreco/DataFormats/TruthLinks.h>
#include <pixreco/DataFormats/Vertices.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/MagneticField.h>

namespace pixreco::truth {

struct Truth {
  View<const Collisions> collisions;
  View<const Particles> particles;
  View<const Crossings> crossings;
};

struct FoundTracks {
  View<const Tracks> tracks;
  View<const TrackHits> hits;
};

/// For each hit, the particles that have a part in it.
using ParticlesOfHits = std::vector<std::vector<std::uint32_t>>;

/// It leaves each particle without a track.
ParticlesOfHits linkHits(const Truth& truth, View<const Hits> hits, const Geometry& geometry, View<HitLinks> hitLinks,
                         View<ParticleLinks> particleLinks);

/// A track belongs to a particle that has a part in more than the share `minPurity` of its hits.
void linkTracks(const Truth& truth, const FoundTracks& found, const ParticlesOfHits& particlesOfHits,
                MagneticField field, float minPurity, View<TrackLinks> trackLinks, View<ParticleLinks> particleLinks);

/// A vertex belongs to a collision that has made more than the share `minPurity` of its tracks.
void linkVertices(const Truth& truth, View<const Vertices> vertices, View<const Tracks> tracks,
                  View<const TrackLinks> trackLinks, float minPurity, View<VertexLinks> vertexLinks,
                  View<CollisionLinks> collisionLinks);

}  // namespace pixreco::truth
