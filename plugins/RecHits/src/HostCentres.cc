#include "HostCentres.h"

#include <stdexcept>

namespace pixreco::detail {

using namespace gpuPixelRecHits;
using Sensors = Geometry::Sensors;

void HostCentres::fillHits(const Geometry& geometry, const BeamSpot& beamSpot, const View<const Clusters>& clusters,
                           const View<const Digis>& digis, const View<Hits>& hits) {
  checkModules(clusters.detectorIndex(), geometry);
  firstOfModule_.resize(geometry.modules().size());
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    const std::uint16_t module = clusters.detectorIndex(i);
    if (i == 0 || clusters.detectorIndex(i - 1) != module) firstOfModule_[module] = i;
  }

  if (geometry.sensors() == Sensors::Phase1) {
    sumPixels<Sensors::Phase1>(clusters, digis);
    placeHits<Sensors::Phase1>(geometry, beamSpot, clusters, hits);
  } else {
    sumPixels<Sensors::Uniform>(clusters, digis);
    placeHits<Sensors::Uniform>(geometry, beamSpot, clusters, hits);
  }
}

template <Sensors Kind>
void HostCentres::sumPixels(const View<const Clusters>& clusters, const View<const Digis>& digis) {
  moments_.assign(clusters.rows(), {});
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    const Digis::Row digi = digis[i];
    if (digi.clus < 0) continue;
    if (digi.moduleInd >= firstOfModule_.size()) throw std::invalid_argument(foreignDigis);
    const std::size_t cluster = std::size_t{firstOfModule_[digi.moduleInd]} + digi.clus;
    if (!liesInCluster(digi, clusters, cluster)) throw std::invalid_argument(foreignDigis);

    const Moments ofPixel = momentsOf<Kind>(digi, clusters.charge(cluster));
    moments_[cluster].weight += ofPixel.weight;
    moments_[cluster].x += ofPixel.x;
    moments_[cluster].y += ofPixel.y;
  }
}

template <Sensors Kind>
void HostCentres::placeHits(const Geometry& geometry, const BeamSpot& beamSpot, const View<const Clusters>& clusters,
                            const View<Hits>& hits) const {
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    const Clusters::Row cluster = clusters[i];
    const ModuleGeometry& module = geometry.modules()[cluster.detectorIndex];
    const Span rows{cluster.minRow, cluster.maxRow, cluster.imbalanceX, cluster.eighthsX};
    const Span columns{cluster.minCol, cluster.maxCol, cluster.imbalanceY, cluster.eighthsY};
    if (!isValidCluster(rows, columns, module)) throw std::invalid_argument(malformedCluster);
    if (moments_[i].weight == 0) throw std::invalid_argument(foreignDigis);

    const Hit hit = hitAtCentre<Kind>(moments_[i], rows, columns, module, beamSpot);
    hit.store(hits, i, cluster.detectorIndex, cluster.charge);
  }
}

}  // namespace pixreco::detail
