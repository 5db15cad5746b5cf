#pragma once

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco {

/// Makes one event's hits on the host, without the framework.
class PixelRecHitCPU {
 public:
  struct Results {
    HostTable<Hits> hits;
    HostTable<HitLayers> layers;
    HostTable<AzimuthBins> bins;
    HostTable<AzimuthOrder> order;
  };

  /// Throws std::invalid_argument if a cluster does not lie within a module of the geometry, or if the clusters are
  /// not in the order of their modules.
  Results makeHits(const HostTable<Clusters>& clusters, const BeamSpot& beamSpot, const Geometry& geometry) const;
};

}  // namespace pixreco
