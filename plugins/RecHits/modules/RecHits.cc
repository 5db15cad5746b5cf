#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/framework/Module.h>

#include "../src/HostCentres.h"
#include "../src/MakeHits.h"
#include "PositionParameter.h"

namespace pixreco {

struct RecHits : Module {
  Input<Clusters> clusters{this, "clusters", "The clusters to measure"};

  Output<Hits> hits{this, "hits", "A hit for each cluster", {.title = "hits"}};
  Output<HitLayers> layers{this, "layers", "Where each layer's hits begin"};
  Output<AzimuthBins> bins{this, "bins", "Where each azimuth bin of each layer begins in `order`"};
  Output<AzimuthOrder> order{this, "order", "The hits by layer and azimuth bin"};

  PositionParameter position{this};

  Condition<Geometry> geometry{this};
  Condition<BeamSpot> beamSpot{this};
  Condition<DetectorIds> ids{this, optional};  // With this, the geometry in the outputs has its ids in full.

  Scratch<detail::HostCentres> centreOfGravity{this};

  void produce(Event& event) const {
    const Geometry& detector = event[geometry];
    const View<const Clusters> found = event[clusters];
    const View<Hits> rows = event.make(hits).resize(found.rows());
    if (position.isCentreOfGravity()) {
      event[centreOfGravity].fillHits(detector, event[beamSpot], found, event[position.digis()], rows);
    } else {
      detail::fillGenericHits(detector, event[beamSpot], found, rows);
    }

    // With fewer hits than bins, the index is most of the work and the memory. It is then made only if it is read.
    const bool isIndexRead = layers.consumed() || bins.consumed() || order.consumed();
    if (!isIndexRead && rows.rows() < detail::binRows(detector)) return;
    detail::fillIndex(detector, rows, event.make(layers), event.make(bins), event.make(order));
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    const detail::HitTables<BatchView> tables{.hits = batch.makeLike(hits, batch[clusters]),
                                              .layers = batch.makePerEvent(layers, detail::layerRows(batch[geometry])),
                                              .bins = batch.makePerEvent(bins, detail::binRows(batch[geometry])),
                                              .order = batch.makeLike(order, batch[clusters])};
    detail::ClusterFaultFlags faults{.foreign = batch.alarm(detail::foreignClusters),
                                     .malformed = batch.alarm(detail::malformedCluster)};
    if (position.isCentreOfGravity()) {
      faults.foreignDigis = batch.alarm(detail::foreignDigis);
      detail::makeCentresAsync(batch[geometry], batch[beamSpot], batch[clusters], batch[position.digis()], tables,
                               batch.arena(), batch.stream(), faults);
    } else {
      detail::makeHitsAsync(batch[geometry], batch[beamSpot], batch[clusters], tables, batch.stream(), faults);
    }
  }
#endif
};
PIXRECO_MODULE(RecHits, "Gives each cluster a position, and indexes the hits by layer and azimuth");

}  // namespace pixreco
