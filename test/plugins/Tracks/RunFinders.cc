#include "RunFinders.h"

#include <pixreco/CUDAUtilities/Stream.h>

namespace pixreco::test {
namespace {

template <Table T>
HostTable<T> tableOfRows(const std::vector<typename T::Row>& rows) {
  HostTable<T> table;
  for (const typename T::Row& row : rows) table.builder().append(row);
  return table;
}

FoundTracks listed(View<const Tracks> tracks, View<const TrackHits> hits, View<const TrackCounts> counts) {
  FoundTracks found{.tuples = counts.nTuples(0)};
  for (std::uint32_t row = 0; row < tracks.rows(); ++row) {
    const auto chain = hits.hit().subspan(tracks.firstHit(row), tracks.nHits(row));
    found.tracks.push_back(tracks[row]);
    found.chains.emplace_back(chain.begin(), chain.end());
  }
  return found;
}

FoundVertices listed(View<const Vertices> vertices, View<const Tracks> tracks) {
  FoundVertices found{.vertexOfTrack = {tracks.vertex().begin(), tracks.vertex().end()}};
  for (std::uint32_t row = 0; row < vertices.rows(); ++row) found.vertices.push_back(vertices[row]);
  return found;
}

#if PIXRECO_WITH_CUDA
template <Table T>
DeviceTable<T> uploadedTable(const HostTable<T>& host, cudaStream_t stream) {
  DeviceTable<T> device(host.rows(), stream);
  detail::copyRowsAsync(T::info, device.view().extent_, host.view().extent_, stream);
  return device;
}

template <Table T>
PinnedTable<T> downloadedTable(const DeviceTable<T>& device, cudaStream_t stream) {
  PinnedTable<T> host = device.toHostAsync(stream);
  gpu::synchronize(stream);
  return host;
}
#endif

}  // namespace

FoundTracks findTracks([[maybe_unused]] const std::string& backend, const HitList& hits, const TrackOptions& options,
                       const Geometry& geometry, const MagneticField& field) {
  const TrackFinder finder(options, geometry, field);
  const HostTable<Hits> input = tableOfRows<Hits>(hits);
#if PIXRECO_WITH_CUDA
  if (backend == "cuda") {
    const gpu::Stream stream;
    const TrackTables<DeviceTable> found = finder.find(uploadedTable(input, stream), stream);
    return listed(downloadedTable(found.tracks, stream).view(), downloadedTable(found.trackHits, stream).view(),
                  downloadedTable(found.counts, stream).view());
  }
#endif
  const TrackTables<HostTable> found = finder.find(input.view());
  return listed(found.tracks.view(), found.trackHits.view(), found.counts.view());
}

FoundVertices findVertices([[maybe_unused]] const std::string& backend, const std::vector<Tracks::Row>& tracks,
                           const VertexOptions& options) {
  const VertexFinder finder(options);
  const HostTable<Tracks> input = tableOfRows<Tracks>(tracks);
#if PIXRECO_WITH_CUDA
  if (backend == "cuda") {
    const gpu::Stream stream;
    const VertexTables<DeviceTable> found = finder.find(uploadedTable(input, stream), stream);
    return listed(downloadedTable(found.vertices, stream).view(), downloadedTable(found.tracks, stream).view());
  }
#endif
  const VertexTables<HostTable> found = finder.find(input.view());
  return listed(found.vertices.view(), found.tracks.view());
}

}  // namespace pixreco::test
