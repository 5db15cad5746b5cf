#pragma once

#include <vector>

#include "CentreOfGravity.h"
#include "MakeHits.h"

namespace pixreco::detail {

/// Makes hits on the host at the clusters' centres of gravity, for one event or for several at once. It keeps its
/// working memory from one use to the next.
///
/// It throws std::invalid_argument if the clusters do not fit the geometry, or the digis do not fit the clusters.
class HostCentres {
 public:
  /// Starts on events that have so many clusters in all.
  void begin(std::uint32_t clusters);
  /// Sums the pixels of each cluster of the next event.
  void addEvent(const Geometry& geometry, const View<const Clusters>& clusters, const View<const Digis>& digis);
  /// `clusters` are those of all the events.
  void fillHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters, View<Hits> hits);

 private:
  template <Geometry::Sensors Kind>
  void sumPixels(const View<const Clusters>& clusters, const View<const Digis>& digis);

  std::uint32_t earlierClusters_ = 0;         // Those of the events that have been added.
  std::vector<std::uint32_t> firstOfModule_;  // Only the entries of modules that have clusters are up to date.

  // These have an entry for each cluster. The centres also have spare ones, for the vector code.
  std::vector<gpuPixelRecHits::Moments> moments_;
  std::vector<gpuPixelRecHits::Centre> centres_;
};

}  // namespace pixreco::detail
