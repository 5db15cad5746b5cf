#include <pixreco/framework/detail/SmallEvents.h>

#include "GeometryClusterModule.h"
#include "Planes.h"

namespace pixreco {

struct DigiToCluster : GeometryClusterModule, detail::TakesSmallEvents {
  DigiToCluster() : GeometryClusterModule(SiPixelClusterThresholds::phase2(), /*removesDuplicates=*/false) {}

  Input<Pixels> pixels{this, "pixels", "Module, row, column and ADC, in any order"};

  Parameter<float> gain{this, "electronPerADCGain", defaults.electronPerADCGain, "Electrons per ADC count",
                        between(0, 1e6)};
  Parameter<std::int32_t> mode{
      this, "phase2ReadoutMode", defaults.phase2ReadoutMode,
      "Negative for a plain linear gain; from 2 on, the slope above the kink is (mode - 1) squared, up to 81",
      between(-128, 127)};
  Parameter<std::int32_t> baseline{this, "phase2DigiBaseline", defaults.phase2DigiBaseline,
                                   "Electrons added to each pixel", between(0, 65535)};
  Parameter<std::int32_t> kink{this, "phase2KinkADC", defaults.phase2KinkADC,
                               "The ADC count at which the slope changes", between(0, 65535)};
  Parameter<std::vector<Plane>> planes{
      this,
      "planes",
      {},
      "Modules with values of their own, each as {module, gain, offset, pixelThreshold, seedThreshold, "
      "clusterThreshold}; all but the module may be left out"};

  Condition<Planes> byModule{this, [this](const Conditions& known) {
                               return Planes(*planes, known[geometry].modules().size(), *gain, pixelCuts());
                             }};

  /// `known` is the Conditions or a Batch.
  detail::Phase2Settings settingsFor(const auto& known, Memory memory) const {
    SiPixelClusterThresholds thresholds = cuts();
    thresholds.electronPerADCGain = *gain;
    thresholds.phase2ReadoutMode = *mode;
    thresholds.phase2DigiBaseline = *baseline;
    thresholds.phase2KinkADC = *kink;
    detail::Phase2Settings settings(thresholds, known[geometry], known[options], memory);
    settings.clustering.rules = rules();
    known[byModule].addTo(settings, memory);
    return settings;
  }

  /// For a tiny event, making the settings would be a good part of the work.
  Condition<detail::Phase2Settings> hostSettings{
      this, [this](const Conditions& known) { return settingsFor(known, Memory::Host); }};

  void produce(Event& event) const {
    const detail::Phase2Settings& settings = event[hostSettings];
    calibrate(settings, event[pixels], event.make(digis), event.make(errors));
    clusterize(event, settings.clustering);
  }

  bool produceAll(detail::SmallEvents& events) const override {
    const detail::Phase2Settings& settings = events[0][hostSettings];
    const std::optional<detail::JoinedRows<const Pixels>> fired = events.join(pixels);
    if (!fired) return false;
    // The vector code and the table of modules work only event by event.
    const std::uint32_t meanPixels = fired->all.rows() / events.size();
    if (prefersVectorCode(settings.clustering, meanPixels) || modules.consumed()) return false;

    const detail::JoinedRows<Digis> calibrated = events.makeLike(digis, *fired);
    calibrate(settings, fired->all, events.make(digis), events.make(errors));
    // An error's row does not name its event, so such a batch goes event by event.
    if (events.make(errors).rows() > 0) return false;

    detail::PlainClusterizer& plain = events[0][plainClusterizer];
    const std::span<const detail::EventCounts> found =
        plain.run(settings.clustering, calibrated.all, calibrated.offsets, events.make(clusters));

    const std::span<std::uint32_t> firstCluster = events.newOffsets();
    const View<Counts> allCounts = events.makePerEvent(counts);
    const View<Scalar<std::uint32_t>> allRejected = events.makePerEvent(rejected);
    for (std::uint32_t event = 0; event < found.size(); ++event) {
      firstCluster[event + 1] = firstCluster[event] + found[event].counts.nClusters;
      allCounts.set(event, found[event].counts);
      allRejected.value(event) = found[event].rejected;
    }
    events.divide(clusters, firstCluster);
    return true;
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    const detail::Phase2Settings settings = settingsFor(batch, Memory::Device);
    const BatchView<Digis> calibrated = batch.makeLike(digis, batch[pixels]);
    const detail::PerModule pixelsInModule =
        calibrateAsync(settings, batch[pixels], calibrated, makeErrors(batch), {batch.stream(), batch.arena()});
    clusterize(batch, settings.clustering, calibrated, pixelsInModule);
  }
#endif
};
PIXRECO_MODULE(DigiToCluster, "Calibrates and clusters the pixels of Phase-2 or of any detector with a geometry table");

}  // namespace pixreco
