#pragma once

#include <memory>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/DataFormats/algorithm/HostWorkspace.h>
#include <pixreco/DataFormats/table/DeviceTable.h>
#include <pixreco/Tracks/TrackOptions.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/MagneticField.h>

namespace pixreco {

namespace detail::tracking {
class TrackingSetup;
}

/// The results of a TrackFinder, or the places for them.
template <template <class> class Holder>
struct TrackTables {
  Holder<Tracks> tracks;
  Holder<TrackHits> trackHits;
  Holder<TrackCounts> counts;
};

/// Finds and fits tracks, with the same bits on the CPU and the GPU. It needs no framework, and all threads may use
/// one at once. The hits must be in the order of their layers, as RecHits makes them. An event whose hits are not, or
/// that is past a limit of the options, fails with a std::runtime_error.
class TrackFinder {
 public:
  /// Throws InvalidTrackOption.
  TrackFinder(const TrackOptions& options, const Geometry& geometry, const MagneticField& field);

  TrackTables<HostTable> find(View<const Hits> hits) const;

  /// The same with memory that is kept from one event to the next. Call work.begin() before each event.
  void find(HostWorkspace& work, View<const Hits> hits, const TrackTables<TableBuilder>& results) const;

#if PIXRECO_WITH_CUDA
  /// Works on the caller's stream, and waits for the results.
  TrackTables<DeviceTable> find(const DeviceTable<Hits>& hits, cudaStream_t stream) const;

  /// Enqueues the work for a batch. The counts have a row for each event already, and the others are laid out here.
  void find(DeviceWorkspace& work, BatchView<const Hits> hits, const TrackTables<BatchView>& results) const;
#endif

 private:
  std::shared_ptr<const detail::tracking::TrackingSetup> setup_;
};

}  // namespace pixreco
