// Runs the two finders on either back end, without the framework, and gives their tables as plain lists.
#pragma once

#include <pixreco/Tracks/TrackFinder.h>
#include <pixreco/Tracks/VertexFinder.h>

#include "Phase1Options.h"
#include "ToyEvents.h"

namespace pixreco::test {

/// The rows of a track's hits, from the inside out.
using HitChain = std::vector<std::uint32_t>;

struct FoundTracks {
  std::uint32_t tuples = 0;
  std::vector<Tracks::Row> tracks;
  std::vector<HitChain> chains;
};

struct FoundVertices {
  std::vector<Vertices::Row> vertices;
  std::vector<std::int32_t> vertexOfTrack;
};

FoundTracks findTracks(const std::string& backend, const HitList& hits,
                       const TrackOptions& options = phase1Options(TrackMode::Quadruplets),
                       const Geometry& geometry = toyGeometry(), const MagneticField& field = {});

FoundVertices findVertices(const std::string& backend, const std::vector<Tracks::Row>& tracks,
                           const VertexOptions& options = {});

}  // namespace pixreco::test
