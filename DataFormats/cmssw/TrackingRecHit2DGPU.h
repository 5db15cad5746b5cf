#pragma once

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/table/DeviceTable.h>

namespace pixreco {

/// One event's hits on the GPU, with their layer offsets and azimuth index.
struct TrackingRecHit2DGPU {
  /// Valid once the stream has been synchronised.
  std::uint32_t nHits() const { return hits.rows(); }
  /// A device pointer.
  const std::uint32_t* hitsLayerStart() const { return layers.view().hitsLayerStart().data(); }

  DeviceTable<Hits> hits;
  DeviceTable<HitLayers> layers;
  DeviceTable<AzimuthBins> bins;
  DeviceTable<AzimuthOrder> order;
};

}  // namespace pixreco
