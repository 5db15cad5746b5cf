// The GPU's half of the two finders.
#include <pixreco/Tracks/TrackFinder.h>
#include <pixreco/Tracks/VertexFinder.h>

#include "../FindTracks.h"
#include "../vertices/FindVertices.h"

namespace pixreco {

void TrackFinder::find(DeviceWorkspace& work, BatchView<const Hits> hits, const TrackTables<BatchView>& results) const {
  // The counts have their rows even if an overflow stops the loops, so those rows must not stay unwritten.
  gpu::fillAsync(results.counts.from(0).nTuples().data(), 0, work.events() * sizeof(std::uint32_t), work.stream());
  detail::tracking::findTracks(work, *setup_, BatchRows(hits),
                               {results.tracks, results.trackHits, BatchRows(results.counts)});
}

TrackTables<DeviceTable> TrackFinder::find(const DeviceTable<Hits>& hits, cudaStream_t stream) const {
  Arena memory(Memory::Device);
  DeviceWorkspace work(memory, stream);
  // Few events have more tracks than hits. For one that has, the tables are made larger until they fit.
  for (std::uint64_t rows = hits.batch().capacity() + 1;; rows *= 4) {
    TrackTables<DeviceTable> results{{rows, stream}, {4 * rows, stream}, {1, stream}};
    const bool fitted = work.runToEnd(1, [&] {
      find(work, hits.batch(), {results.tracks.batch(), results.trackHits.batch(), results.counts.batch()});
      results.tracks.fetchRowsAsync(stream);
      results.trackHits.fetchRowsAsync(stream);
    });
    if (fitted) return results;
  }
}

void VertexFinder::find(DeviceWorkspace& work, BatchView<const Tracks> tracks,
                        const VertexTables<BatchView>& results) const {
  detail::vertexing::findVertices(work, options_, BatchRows(tracks), results.vertices, BatchRows(results.tracks));
}

VertexTables<DeviceTable> VertexFinder::find(const DeviceTable<Tracks>& tracks, cudaStream_t stream) const {
  Arena memory(Memory::Device);
  DeviceWorkspace work(memory, stream);
  // There cannot be more vertices than tracks, so these tables always fit.
  VertexTables<DeviceTable> results{{tracks.batch().capacity(), stream}, DeviceTable<Tracks>::like(tracks, stream)};
  work.runToEnd(1, [&] {
    find(work, tracks.batch(), {results.vertices.batch(), results.tracks.batch()});
    results.vertices.fetchRowsAsync(stream);
  });
  return results;
}

}  // namespace pixreco
