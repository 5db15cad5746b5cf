#include "HostCentres.h"

#include <algorithm>
#include <stdexcept>

namespace pixreco::detail {

using namespace gpuPixelRecHits;
using Sensors = Geometry::Sensors;

void HostCentres::begin(std::uint32_t clusters) {
  moments_.assign(clusters, {});
  earlierClusters_ = 0;
}

void HostCentres::addEvent(const Geometry& geometry, const View<const Clusters>& clusters,
                           const View<const Digis>& digis) {
  checkModules(clusters.detectorIndex(), geometry);
  firstOfModule_.resize(geometry.modules().size());
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    const std::uint16_t module = clusters.detectorIndex(i);
    if (i == 0 || clusters.detectorIndex(i - 1) != module) firstOfModule_[module] = i;
  }

  if (geometry.sensors() == Sensors::Phase1) {
    sumPixels<Sensors::Phase1>(clusters, digis);
  } else {
    sumPixels<Sensors::Uniform>(clusters, digis);
  }
  earlierClusters_ += clusters.rows();
}

template <Sensors Kind>
void HostCentres::sumPixels(const View<const Clusters>& clusters, const View<const Digis>& digis) {
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    const Digis::Row digi = digis[i];
    if (digi.clus < 0) continue;
    if (digi.moduleInd >= firstOfModule_.size()) throw std::invalid_argument(foreignDigis);
    const std::size_t cluster = std::size_t{firstOfModule_[digi.moduleInd]} + digi.clus;
    if (!liesInCluster(digi, clusters, cluster)) throw std::invalid_argument(foreignDigis);

    const Moments ofPixel = momentsOf<Kind>(digi, clusters.charge(cluster));
    Moments& sums = moments_[earlierClusters_ + cluster];
    sums.weight += ofPixel.weight;
    sums.x += ofPixel.x;
    sums.y += ofPixel.y;
  }
}

void HostCentres::fillHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                           View<Hits> hits) {
  centres_.resize(moments_.size() + HostStorage::spareRows);
  std::ranges::transform(moments_, centres_.begin(), centreOf);
  fillHitsAtCentres(geometry, beamSpot, clusters, centres_.data(), hits);

  // A cluster without pixels has given NaN. It is refused last, so that a malformed cluster is named first.
  const bool lacksPixels = std::ranges::count(moments_, 0U, &Moments::weight) > 0;
  if (lacksPixels) throw std::invalid_argument(foreignDigis);
}

}  // namespace pixreco::detail
