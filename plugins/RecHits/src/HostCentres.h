#pragma once

#include <vector>

#include "CentreOfGravity.h"
#include "MakeHits.h"

namespace pixreco::detail {

/// Makes hits on the host at the clusters' centres of gravity. It keeps its working memory from one event to the next.
class HostCentres {
 public:
  /// Throws std::invalid_argument if the clusters do not fit the geometry, or the digis do not fit the clusters.
  void fillHits(const Geometry& geometry, const BeamSpot& beamSpot, const View<const Clusters>& clusters,
                const View<const Digis>& digis, const View<Hits>& hits);

 private:
  template <Geometry::Sensors Kind>
  void sumPixels(const View<const Clusters>& clusters, const View<const Digis>& digis);
  template <Geometry::Sensors Kind>
  void placeHits(const Geometry& geometry, const BeamSpot& beamSpot, const View<const Clusters>& clusters,
                 const View<Hits>& hits) const;

  std::vector<std::uint32_t> firstOfModule_;       // Only the entries of modules that have clusters are up to date.
  std::vector<gpuPixelRecHits::Moments> moments_;  // For each cluster.
};

}  // namespace pixreco::detail
