#pragma once

#include <vector>

#include <pixreco/DataFormats/DetSets.h>

namespace pixreco::detSets {

/// The three Moments, as running sums along a table. They are modulo 2^32, so that 16 of them fit into a vector.
struct RunningMoments {
  void makeRoom(std::size_t rows);

  std::vector<std::uint32_t> weight;
  std::vector<std::uint32_t> ofRows;
  std::vector<std::uint32_t> ofColumns;
};

struct CentreWorkspace {
  RunningMoments upToPixel;      ///< The pixel itself is included.
  RunningMoments beforeCluster;  ///< It has one more entry, for the end of the last cluster.
};

/// Sets x and y of the clusters. `pixels` must be theirs, cluster by cluster.
void findCentres(CentreWorkspace& work, View<const ClusterPixels> pixels, View<DetClusters> clusters);

}  // namespace pixreco::detSets
