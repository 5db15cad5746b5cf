#include <stdexcept>

#include <pixreco/framework/Module.h>

#include "Errors.h"
#include "GpuDetSets.h"
#include "HostDetSets.h"

namespace pixreco {

struct DigisFromSoA : Module {
  Input<Digis> soaDigis{this, "clusters", "Digis with their cluster numbers"};
  Input<Clusters> soaClusters{this, "clusters", "Their clusters"};
  Input<ModuleClusters> modules{this, "clusters", "Where each module's clusters begin"};
  Input<FedErrors> soaErrors{this, "clusters", "The unpacker's errors"};

  Parameter<std::vector<std::uint32_t>> trackingTypes{
      this, "errorList", {29}, "Error types that put a detector in trackingErrors", between(25, 40)};
  Parameter<std::vector<std::uint32_t>> userTypes{
      this, "userErrorList", {40}, "Error types that put a detector in userErrors", between(25, 40)};

  Output<DetDigis> digis{this, "digis", "The pixels of kept clusters, by detector"};
  Output<DetClusters> clusters{this, "clusters", "Clusters by detector, sorted by lowest row"};
  Output<ClusterPixels> pixels{this, "pixels", "The pixels of each of those clusters"};
  Output<DetErrors> errors{this, "errors", "Errors by detector"};
  Output<DetIds> trackingErrors{this, "trackingErrors", "Detectors with an error in errorList"};
  Output<DetIds> userErrors{this, "userErrors", "Detectors with an error in userErrorList"};
  Output<DisabledChannels> disabledChannels{this, "disabledChannels", "A link for each error 25"};

  /// Only an error 25 needs the cabling, and only raw data have that error.
  Condition<Cabling> cabling{this, optional};
  Condition<Mirrored<detSets::LinkChips>> links{this, [this](const Conditions& known) { return listLinks(known); }};

  Scratch<detSets::HostSorter> sorter{this};

  Mirrored<detSets::LinkChips> listLinks(const Conditions& known) const {
    if (!known.has(cabling)) return Mirrored<detSets::LinkChips>();
    return Mirrored(detSets::listLinkChips(known[cabling]));
  }

  /// `events` is an Event or a Batch.
  template <class Events>
  void listErrors(Events& events, BatchRows<DetErrors> sorted) const {
    using namespace detSets;
    auto& work = events.workspace();
    sortErrors(work, BatchRows<const FedErrors>(events[soaErrors]), sorted);
    const std::uint32_t mostRows = sorted.capacity();
    makeList(work, sorted, DetectorList{TypeSet(*trackingTypes)}, events.makeGrowing(trackingErrors, mostRows));
    makeList(work, sorted, DetectorList{TypeSet(*userTypes)}, events.makeGrowing(userErrors, mostRows));
    makeList(work, sorted, ChannelList{events[links].in(work.memory())},
             events.makeGrowing(disabledChannels, mostRows));
  }

  void produce(Event& event) const {
    event[sorter].run({event[soaDigis], event[soaClusters], event[modules]},
                      {event.make(digis), event.make(clusters), event.make(pixels)});

    const View<DetErrors> sorted = event.make(errors).resize(event[soaErrors].rows());
    listErrors(event, BatchRows(sorted));
    if (event.has(cabling)) return;
    for (std::uint32_t i = 0; i < sorted.rows(); ++i) {
      if (detSets::ChannelList::isMaskedChannel(sorted[i])) throw std::runtime_error(detSets::cablingIsMissing);
    }
  }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const detSets::ClusteredBatch input{batch[soaDigis], batch[soaClusters], batch[modules]};
    const detSets::Outputs<BatchView> output{batch.makeGrowing(digis, input.digis.capacity()),
                                             batch.makeGrowing(clusters, input.clusters.capacity()),
                                             batch.makeGrowing(pixels, input.digis.capacity())};
    detSets::sortAsync(batch.workspace(), input, output, batch.alarm(detSets::mismatchedTables));

    const BatchRows<DetErrors> sorted(batch.makeLike(errors, batch[soaErrors]));
    listErrors(batch, sorted);
    if (batch.has(cabling)) return;
    const gpu::ErrorFlag needsCabling = batch.alarm(detSets::cablingIsMissing);
    forEachRow(batch.workspace(), sorted, [=] __device__(std::uint32_t row) {
      if (detSets::ChannelList::isMaskedChannel(sorted.all()[row])) needsCabling.raise();
    });
  }
#endif
};
PIXRECO_MODULE(DigisFromSoA, "Sorts digis, clusters and errors by detector id, as CMSSW's DetSetVector has them");

}  // namespace pixreco
