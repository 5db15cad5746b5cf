#include <pixreco/RecHits/PixelRecHitGPUKernel.h>

#include "MakeHits.h"

namespace pixreco::pixelgpudetails {

TrackingRecHit2DGPU PixelRecHitGPUKernel::makeHitsAsync(const SiPixelDigisCUDA& /*digis*/,
                                                        const SiPixelClustersCUDA& clusters, const BeamSpot& beamSpot,
                                                        const Geometry& geometry, cudaStream_t stream) const {
  if (clusters.detectorModules() > geometry.modules().size())
    throw std::invalid_argument("the clusters are of a detector with more modules than the geometry has");
  TrackingRecHit2DGPU out{.hits = DeviceTable<Hits>::like(clusters.table(), stream),
                          .layers = DeviceTable<HitLayers>(detail::layerRows(geometry), stream),
                          .bins = DeviceTable<AzimuthBins>(detail::binRows(geometry), stream),
                          .order = DeviceTable<AzimuthOrder>::like(clusters.table(), stream)};
  detail::makeHitsAsync(geometry, beamSpot, clusters.table().batch(),
                        {out.hits.batch(), out.layers.batch(), out.bins.batch(), out.order.batch()}, stream);
  return out;
}

}  // namespace pixreco::pixelgpudetails
