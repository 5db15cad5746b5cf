#include "Settings.h"

namespace pixreco::detail {

/// Reads the private tables of the public option classes.
struct OptionTables {
  static const std::uint8_t* of(const ModuleSet& set, Memory memory) { return set.flags_.in(memory); }
  static PixelMask of(const PixelSet& set, Memory memory) {
    return {set.moduleStart_.in(memory), set.cells_.in(memory)};
  }
};

namespace {

std::vector<ModuleShape> listPhase1Shapes() {
  std::vector<ModuleShape> shapes;
  for (std::uint32_t layer = 0; layer + 1 < phase1::layerStart.size(); ++layer) {
    shapes.resize(phase1::layerStart[layer + 1], {phase1::rows, phase1::columns, layer});
  }
  return shapes;
}

const Mirrored<ModuleShape>& phase1Shapes() {
  // It is never destroyed, because the CUDA runtime may be gone by the time that static objects are.
  static const auto* shapes = new Mirrored(listPhase1Shapes());
  return *shapes;
}

ClusterSettings clusterSettings(const SiPixelClusterThresholds& thresholds, const Mirrored<ModuleShape>& shapes,
                                const ClusterOptions& options, bool removesDuplicatesByDefault, Memory memory) {
  return {.thresholds = thresholds,
          .modules = static_cast<std::uint32_t>(shapes.size()),
          .shapes = shapes.in(memory),
          .morphing = OptionTables::of(options.morphing, memory),
          .removeDuplicates = options.removeDuplicates.value_or(removesDuplicatesByDefault)};
}

}  // namespace

Phase1Settings::Phase1Settings(const SiPixelClusterThresholds& thresholds, const Cabling& cablingMap,
                               const Gains& gainTable, const ClusterOptions& options, Memory memory)
    : clustering(clusterSettings(thresholds, phase1Shapes(), options, /*removesDuplicatesByDefault=*/true, memory)),
      cabling(lookupOf(cablingMap, memory)),
      ignoredChips(ChipBits::skipped | (options.useQuality ? ChipBits::bad : 0)),
      scale(gainTable.scale()),
      gains(gainTable.codes().in(memory)),
      noisy(OptionTables::of(options.noisyPixels, memory)) {}

Phase2Settings::Phase2Settings(const SiPixelClusterThresholds& thresholds, const Geometry& geometry,
                               const ClusterOptions& options, Memory memory)
    : clustering(clusterSettings(thresholds, geometry.shapes(), options, /*removesDuplicatesByDefault=*/false, memory)),
      modules(geometry.modules().in(memory)),
      noisy(OptionTables::of(options.noisyPixels, memory)) {}

ReclusterSettings::ReclusterSettings(const SiPixelClusterThresholds& thresholds, const Geometry& geometry,
                                     const ClusterOptions& options, const BadChipAreas& badAreas, Memory memory)
    : clustering(clusterSettings(thresholds, geometry.shapes(), options, /*removesDuplicatesByDefault=*/true, memory)),
      moduleOfDetId(geometry.moduleLookup(memory)),
      noisy(OptionTables::of(options.noisyPixels, memory)),
      badChips(badAreas.in(memory)) {}

}  // namespace pixreco::detail
