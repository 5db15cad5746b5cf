// The host's half of the two finders.
#include <pixreco/Tracks/TrackFinder.h>
#include <pixreco/Tracks/VertexFinder.h>

#include "../FindTracks.h"
#include "../vertices/FindVertices.h"

namespace pixreco {

TrackFinder::TrackFinder(const TrackOptions& options, const Geometry& geometry, const MagneticField& field)
    : setup_(std::make_shared<detail::tracking::TrackingSetup>(options, geometry, field)) {}

void TrackFinder::find(HostWorkspace& work, View<const Hits> hits, const TrackTables<TableBuilder>& results) const {
  detail::tracking::findTracks(work, *setup_, BatchRows(hits),
                               {results.tracks, results.trackHits, BatchRows(results.counts.resize(1))});
}

TrackTables<HostTable> TrackFinder::find(View<const Hits> hits) const {
  HostWorkspace work;
  TrackTables<HostTable> results;
  find(work, hits, {results.tracks.builder(), results.trackHits.builder(), results.counts.builder()});
  return results;
}

void VertexFinder::find(HostWorkspace& work, View<const Tracks> tracks,
                        const VertexTables<TableBuilder>& results) const {
  detail::vertexing::findVertices(work, options_, BatchRows(tracks), results.vertices,
                                  BatchRows(results.tracks.resize(tracks.rows())));
}

VertexTables<HostTable> VertexFinder::find(View<const Tracks> tracks) const {
  HostWorkspace work;
  VertexTables<HostTable> results;
  find(work, tracks, {results.vertices.builder(), results.tracks.builder()});
  return results;
}

}  // namespace pixreco
