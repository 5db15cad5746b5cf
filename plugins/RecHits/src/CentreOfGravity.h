#pragma once

#include <vector>

#include <pixreco/DataFormats/Digis.h>

#include "MakeHits.h"

namespace pixreco::detail {

/// Makes hits on the host at the clusters' centres of gravity. It keeps its working memory from one event to the next.
class CentreOfGravity {
 public:
  /// Throws std::invalid_argument if the clusters do not fit the geometry, or the digis do not fit the clusters.
  void fillHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                View<const Digis> digis, View<Hits> hits);

 private:
  /// Sums over a cluster's pixels. A pixel's place is twice its centre, in pitches, which is a whole number.
  struct Moments {
    void add(std::int64_t pixelWeight, int placeX, int placeY);

    std::int64_t weight = 0;
    std::int64_t x = 0;
    std::int64_t y = 0;
  };

  template <Geometry::Sensors Kind>
  void sumPixels(View<const Clusters> clusters, View<const Digis> digis);
  template <Geometry::Sensors Kind>
  void placeHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                 View<Hits> hits) const;

  std::vector<std::uint32_t> firstOfModule_;  // Only the entries of modules that have clusters are up to date.
  std::vector<Moments> moments_;              // For each cluster.
};

}  // namespace pixreco::detail
