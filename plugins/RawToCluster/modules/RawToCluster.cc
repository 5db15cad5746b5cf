#include "../src/Fragment.h"
#include "ClusterModule.h"
#include "MorphingRegion.h"

namespace pixreco {

struct RawToCluster : ClusterModule {
  RawToCluster() : ClusterModule(SiPixelClusterThresholds(), /*removesDuplicates=*/true) {}

  Input<FedFragments> fragments{this, "raw", "Where the FED fragments are"};
  Input<FedBytes> bytes{this, "raw", "The bytes that hold them"};
  Input<Region> region{this, "region", "The only modules to unpack", optional};

  const Allowed plausible = between(-1e6, 1e6);
  Parameter<float> gain{this, "vCaltoElectronGain", defaults.vCaltoElectronGain, "Electrons per VCal unit", plausible};
  Parameter<float> gainL1{this, "vCaltoElectronGain_L1", defaults.vCaltoElectronGain_L1, "The same in layer index 0",
                          plausible};
  Parameter<float> offset{this, "vCaltoElectronOffset", defaults.vCaltoElectronOffset, "Electrons at 0 VCal",
                          plausible};
  Parameter<float> offsetL1{this, "vCaltoElectronOffset_L1", defaults.vCaltoElectronOffset_L1,
                            "The same in layer index 0", plausible};
  Parameter<bool> useQuality{this, "useQuality", true, "Ignore the chips that the cabling map marks as bad"};
  Parameter<std::vector<BadChip>> badChips{
      this,
      "badChips",
      {},
      "More chips to ignore, each as {module, chip}, {module, row, col} or {module}; detId may replace module"};
  Parameter<std::optional<std::string>> badChipsFile{
      this, "badChipsFile", {}, "CSV file of more, with those columns, in the data folder"};
  Parameter<std::vector<DetectorPart>> morphingRegion{
      this, "morphingRegion", defaultMorphingRegion(),
      "Where to morph: parts given by layer, ladder and module, or by disk, blade, side and panel"};

  Condition<Cabling> cabling{this};
  Condition<Gains> gains{this};
  Condition<detail::MaskedChips> maskedChips{this, [this](const Conditions& known) { return readChips(known); }};
  Condition<detail::MaskedPixels> maskedPixels{this, [this](const Conditions& known) { return readPixels(known); }};
  Condition<Cabling> maskedCabling{this, [this](const Conditions& known) { return maskCabling(known); }};
  Condition<ClusterOptions> options{this, [this](const Conditions& known) { return readOptions(known); }};

  detail::MaskedChips readChips(const Conditions& known) const {
    return {.listed = readBadChips(*badChips, *badChipsFile, known.job(), ModuleList(known[cabling])),
            .unread = unreadChips(known[cabling], known[gains], *useQuality),
            .regional = region.connected(),
            .cabling = &known[cabling]};
  }

  detail::MaskedPixels readPixels(const Conditions& known) const {
    return readNoisyPixels(*noisyPixels, *noisyPixelsFile, known.job(), ModuleList(known[cabling]));
  }

  Cabling maskCabling(const Conditions& known) const { return withBadChips(known[cabling], known[maskedChips].listed); }

  ClusterOptions readOptions(const Conditions& known) const {
    return {.useQuality = *useQuality,
            .removeDuplicates = *removeDuplicates,
            .morphing = *morphing ? modulesIn(morphingRegion, known[cabling]) : ModuleSet(),
            .noisyPixels = pixelSetOf(known[maskedPixels], ModuleList(known[cabling]).shapes)};
  }

  /// `events` is an Event or a Batch.
  detail::Phase1Settings settingsFor(const auto& events, Memory memory) const {
    SiPixelClusterThresholds thresholds = cuts();
    thresholds.vCaltoElectronGain = *gain;
    thresholds.vCaltoElectronGain_L1 = *gainL1;
    thresholds.vCaltoElectronOffset = *offset;
    thresholds.vCaltoElectronOffset_L1 = *offsetL1;
    detail::Phase1Settings settings(thresholds, events[maskedCabling], events[gains], events[options], memory);
    settings.clustering.rules = rules();
    return settings;
  }

  void produce(Event& event) const {
    const detail::Phase1Settings settings = settingsFor(event, Memory::Host);
    std::optional<View<const Region>> wanted;
    if (region.connected()) wanted = event[region];
    unpack(settings, event[fragments], event[bytes], wanted, event.make(digis), event.make(errors));
    clusterize(event, settings.clustering);
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    const detail::Phase1Settings settings = settingsFor(batch, Memory::Device);
    const detail::RawBatch raw{.fragments = batch[fragments],
                               .bytes = batch[bytes],
                               .region = batch[region],
                               .regional = region.connected(),
                               .invalidFragments = batch.alarm(detail::invalidFragmentTable)};
    const std::uint32_t expectedWords = raw.bytes.capacity() / sizeof(std::uint32_t);
    const BatchView<Digis> calibrated = batch.makeGrowing(digis, expectedWords);
    const detail::PerModule pixelsInModule =
        unpackAsync(settings, raw, calibrated, makeErrors(batch), {batch.stream(), batch.arena()});
    clusterize(batch, settings.clustering, calibrated, pixelsInModule);
  }
#endif
};
PIXRECO_MODULE(RawToCluster, "Unpacks, calibrates and clusters Phase-1 raw data");

}  // namespace pixreco
