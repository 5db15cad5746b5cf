#include "Settings.h"

namespace pixreco::detail {

struct OptionTables {
  static const std::uint8_t* of(const ModuleSet& set, Memory memory) { return set.flags_.in(memory); }
  static PixelMask of(const PixelSet& set, Memory memory) {
    return {set.moduleStart_.in(memory), set.cells_.in(memory)};
  }
};

namespace {

const Mirrored<ModuleShape>& phase1Shapes() {
  // Never destroyed, since the CUDA runtime may be gone by the time that statics are.
  static const auto* shapes = [] {
    std::vector<ModuleShape> all;
    for (std::uint32_t layer = 0; layer + 1 < phase1::layerStart.size(); ++layer) {
      all.resize(phase1::layerStart[layer + 1], {phase1::rows, phase1::columns, layer});
    }
    return new Mirrored(std::move(all));
  }();
  return *shapes;
}

}  // namespace

Phase1Settings::Phase1Settings(const SiPixelClusterThresholds& thresholds, const Cabling& cablingMap,
                               const Gains& gainTable, const ClusterOptions& options, Memory memory)
    : clustering{thresholds, phase1::modules, phase1Shapes().in(memory), OptionTables::of(options.morphing, memory),
                 options.removeDuplicates.value_or(true)},
      cabling(lookupOf(cablingMap, memory)),
      ignoredChips(ChipBits::skipped | (options.useQuality ? ChipBits::bad : 0)),
      scale(gainTable.scale()),
      gains(gainTable.codes().in(memory)),
      noisy(OptionTables::of(options.noisyPixels, memory)) {}

Phase2Settings::Phase2Settings(const SiPixelClusterThresholds& thresholds, const Geometry& geometry,
                               const ClusterOptions& options, Memory memory)
    : clustering{thresholds, static_cast<std::uint32_t>(geometry.shapes().size()), geometry.shapes().in(memory),
                 OptionTables::of(options.morphing, memory), options.removeDuplicates.value_or(false)},
      modules(geometry.modules().in(memory)),
      noisy(OptionTables::of(options.noisyPixels, memory)) {}

}  // namespace pixreco::detail
