#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/framework/Module.h>
#include <pixreco/framework/detail/SmallEvents.h>

#include "../src/HostCentres.h"
#include "../src/MakeHits.h"
#include "PositionParameter.h"

namespace pixreco {

struct RecHits : Module, detail::TakesSmallEvents {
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
      detail::HostCentres& centres = event[centreOfGravity];
      centres.begin(found.rows());
      centres.addEvent(detector, found, event[position.digis()]);
      centres.fillHits(detector, event[beamSpot], found, rows);
    } else {
      detail::fillGenericHits(detector, event[beamSpot], found, rows);
    }

    if (makesIndex(detector, rows.rows()))
      detail::fillIndex(detector, rows, event.make(layers), event.make(bins), event.make(order));
  }

  bool produceAll(detail::SmallEvents& events) const override {
    if (!position.isCentreOfGravity()) return false;  // Test beams, whose events are the small ones, use this method.
    const Geometry& detector = events[0][geometry];
    const std::optional<detail::JoinedRows<const Clusters>> found = events.join(clusters);
    const std::optional<detail::JoinedRows<const Digis>> digis = events.join(position.digis());
    if (!found || !digis) return false;
    // The index is made only event by event.
    const std::uint32_t meanHits = found->all.rows() / events.size();
    if (makesIndex(detector, meanHits)) return false;

    detail::HostCentres& centres = events[0][centreOfGravity];
    centres.begin(found->all.rows());
    const std::uint32_t count = events.size();
    for (std::uint32_t event = 0; event < count; ++event) centres.addEvent(detector, (*found)[event], (*digis)[event]);
    centres.fillHits(detector, events[0][beamSpot], found->all, events.makeLike(hits, *found).all);
    return true;
  }

  /// With fewer hits than bins, the index is most of the work and the memory. It is then made only if it is read.
  bool makesIndex(const Geometry& detector, std::uint32_t hitsInEvent) const {
    const bool isRead = layers.consumed() || bins.consumed() || order.consumed();
    return isRead || hitsInEvent >= detail::binRows(detector);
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
