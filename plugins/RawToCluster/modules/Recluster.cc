#include "../src/StoredDigis.h"
#include "GeometryClusterModule.h"

namespace pixreco {

struct Recluster : GeometryClusterModule {
  Recluster() : GeometryClusterModule(SiPixelClusterThresholds(), /*removesDuplicates=*/true) {}

  Input<Digis> stored{this, "digis", "Digis of an earlier job, with their charges"};

  Parameter<std::vector<BadChip>> badChips{
      this,
      "badChips",
      {},
      "Phase-1 chips to ignore, each as {module, chip}, {module, row, col} or {module}; detId may replace module"};
  Parameter<std::optional<std::string>> badChipsFile{
      this, "badChipsFile", {}, "CSV file of more, with those columns, in the data folder"};

  Condition<detail::MaskedChips> maskedChips{this, [this](const Conditions& known) { return readChips(known); }};
  Condition<detail::BadChipAreas> badAreas{this, [this](const Conditions& known) { return findBadAreas(known); }};

  detail::MaskedChips readChips(const Conditions& known) const {
    const Geometry& detector = known[geometry];
    if (detector.sensors() != Geometry::Sensors::Phase1) {
      constexpr const char* noChips =
          "only a Phase-1 geometry has chips; list pixels or whole modules in noisyPixels instead";
      if (!badChips->empty()) badChips.fail(noChips);
      if (badChipsFile->has_value()) badChipsFile.fail(noChips);
    }
    return {.listed = readBadChips(*badChips, *badChipsFile, known.job(), ModuleList(detector))};
  }

  detail::BadChipAreas findBadAreas(const Conditions& known) const {
    return areasOfBadChips(known[geometry], known[maskedChips].listed);
  }

  /// `events` is an Event or a Batch.
  detail::ReclusterSettings settingsFor(const auto& events, Memory memory) const {
    detail::ReclusterSettings settings(cuts(), events[geometry], events[options], events[badAreas], memory);
    settings.clustering.rules = rules();
    return settings;
  }

  void produce(Event& event) const {
    const detail::ReclusterSettings settings = settingsFor(event, Memory::Host);
    restore(settings, event[stored], event.make(digis));
    clusterize(event, settings.clustering);
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    const detail::ReclusterSettings settings = settingsFor(batch, Memory::Device);
    const detail::DigiFaultFlags faults{.notInGeometry = batch.alarm(detail::digiNotInGeometry),
                                        .contradictsPdigi = batch.alarm(detail::digiContradictsPdigi)};
    const BatchView<Digis> restored = batch.makeLike(digis, batch[stored]);
    batch.makePerEvent(errors, 0);  // Nothing is unpacked, so there are no errors.
    const detail::PerModule pixelsInModule =
        restoreAsync(settings, batch[stored], restored, faults, {batch.stream(), batch.arena()});
    clusterize(batch, settings.clustering, restored, pixelsInModule);
  }
#endif
};
PIXRECO_MODULE(Recluster, "Clusters stored digis again, with other cuts, masks or morphing");

}  // namespace pixreco
