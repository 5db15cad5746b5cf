#include <pixreco/framework/Module.h>

#include "../src/MakeHits.h"

namespace pixreco {

struct RecHits : Module {
  Input<Clusters> clusters{this, "clusters", "The clusters to measure"};

  Output<Hits> hits{this, "hits", "A hit for each cluster", {.title = "hits"}};
  Output<HitLayers> layers{this, "layers", "Where each layer's hits begin"};
  Output<AzimuthBins> bins{this, "bins", "Where each azimuth bin of each layer begins in `order`"};
  Output<AzimuthOrder> order{this, "order", "The hits by layer and azimuth bin"};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};

  void produce(Event& event) const {
    detail::makeHits(event[geometry], event[beamSpot], event[clusters],
                     {event.make(hits), event.make(layers), event.make(bins), event.make(order)});
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    const detail::HitTables<BatchView> tables{.hits = batch.makeLike(hits, batch[clusters]),
                                              .layers = batch.makePerEvent(layers, detail::layerRows(batch[geometry])),
                                              .bins = batch.makePerEvent(bins, detail::binRows(batch[geometry])),
                                              .order = batch.makeLike(order, batch[clusters])};
    const detail::ClusterFaultFlags faults{.foreign = batch.alarm(detail::foreignClusters),
                                           .malformed = batch.alarm(detail::malformedCluster)};
    detail::makeHitsAsync(batch[geometry], batch[beamSpot], batch[clusters], tables, batch.stream(), faults);
  }
#endif
};
PIXRECO_MODULE(RecHits, "Gives each cluster a position, and indexes the hits by layer and azimuth");

}  // namespace pixreco
