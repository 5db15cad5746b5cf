#pragma once

#include <pixreco/DataFormats/cmssw/SiPixelClustersCUDA.h>
#include <pixreco/DataFormats/cmssw/SiPixelDigisCUDA.h>
#include <pixreco/DataFormats/cmssw/TrackingRecHit2DGPU.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::pixelgpudetails {

/// Makes one event's hits on the caller's stream, without the framework, with the kernels that the module uses.
class PixelRecHitGPUKernel {
 public:
  /// The clusters need no synchronisation first. They and the geometry must last until the work has ended.
  TrackingRecHit2DGPU makeHitsAsync(const SiPixelDigisCUDA& digis, const SiPixelClustersCUDA& clusters,
                                    const BeamSpot& beamSpot, const Geometry& geometry, cudaStream_t stream) const;
};

}  // namespace pixreco::pixelgpudetails
