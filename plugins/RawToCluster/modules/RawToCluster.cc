#include "ClusterModule.h"
#include "MorphingRegion.h"

namespace pixreco {

struct RawToCluster : ClusterModule {
  RawToCluster() : ClusterModule({}, true) {}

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
  Parameter<std::vector<BadChip>> badChips{this, "badChips", {}, "More chips to ignore, each as {module, chip}"};
  Parameter<std::optional<std::string>> badChipsFile{
      this, "badChipsFile", {}, "CSV file of more, with those columns, in the data folder"};
  Parameter<std::vector<DetectorPart>> morphingRegion{
      this, "morphingRegion", defaultMorphingRegion(),
      "Where to morph: parts given by layer, ladder and module, or by disk, blade, side and panel"};

  Condition<Cabling> cabling{this};
  Condition<Gains> gains{this};
  Condition<Cabling> maskedCabling{this, [this](const Conditions& known) {
                                     return withBadChips(known[cabling], *badChips, *badChipsFile, known.job());
                                   }};
  Condition<ClusterOptions> options{
      this, [this](const Conditions& known) {
        const auto shapeOf = [](std::uint32_t) { return ModuleShape{phase1::rows, phase1::columns}; };
        return ClusterOptions{*useQuality, *removeDuplicates,
                              *morphing ? modulesIn(morphingRegion, known[cabling]) : ModuleSet(),
                              readNoisyPixels(*noisyPixels, *noisyPixelsFile, known.job(), phase1::modules, shapeOf)};
      }};

  detail::Phase1Settings settingsFor(const auto& events, Memory memory) const {
    SiPixelClusterThresholds thresholds = cuts();
    thresholds.vCaltoElectronGain = *gain;
    thresholds.vCaltoElectronGain_L1 = *gainL1;
    thresholds.vCaltoElectronOffset = *offset;
    thresholds.vCaltoElectronOffset_L1 = *offsetL1;
    return {thresholds, events[maskedCabling], events[gains], events[options], memory};
  }

  void produce(Event& event) const {
    const detail::Phase1Settings settings = settingsFor(event, Memory::Host);
    unpack(settings, event[fragments], event[bytes], region.connected() ? std::optional(event[region]) : std::nullopt,
           event.make(digis), event.make(errors));
    clusterize(event, settings.clustering);
  }

#if PIXRECO_WITH_CUDA
  void produce(Batch& batch) const {
    const detail::Phase1Settings settings = settingsFor(batch, Memory::Device);
    const detail::RawBatch raw{batch[fragments], batch[bytes], batch[region], region.connected()};
    const BatchView<Digis> calibrated = batch.makeGrowing(digis, raw.bytes.capacity() / sizeof(std::uint32_t));
    const BatchView<FedErrors> found = batch.makeGrowing(errors, std::uint64_t{expectedErrors} * batch.events());
    clusterize(batch, settings.clustering, calibrated,
               unpackAsync(settings, raw, calibrated, found, {batch.stream(), batch.arena()}));
  }
#endif
};
PIXRECO_MODULE(RawToCluster, "Unpacks, calibrates and clusters Phase-1 raw data");

}  // namespace pixreco
