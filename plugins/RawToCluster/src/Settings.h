// Conditions and options as the algorithms read them: plain values, and pointers into host or device memory.
#pragma once

#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>
#include <pixreco/conditions/Geometry.h>

#include "ClusterRules.h"
#include "PixelMask.h"

namespace pixreco::detail {

/// What clustering needs, wherever the digis come from.
struct ClusterSettings {
  /// The least charge of a cluster that is kept in this module.
  PIXRECO_INLINE std::int64_t leastCharge(std::uint32_t module) const {
    const bool isLayer1 = shapes[module].layer == 0;
    const std::int32_t cutOfLayer = thresholds.getThresholdForLayerOnCondition(isLayer1);
    const std::int64_t cut = rules.thresholdsOf(module).cluster.value_or(cutOfLayer);
    return thresholds.keepAtThreshold ? cut : cut + 1;
  }

  SiPixelClusterThresholds thresholds;
  std::uint32_t modules;
  const ModuleShape* shapes;
  const std::uint8_t* morphing;  ///< A flag for each module, or null if no module is morphed.
  bool removeDuplicates;
  ClusterRules rules = {};
};

/// The settings for raw data.
struct Phase1Settings {
  Phase1Settings(const SiPixelClusterThresholds& thresholds, const Cabling& cablingMap, const Gains& gainTable,
                 const ClusterOptions& options, Memory memory);

  ClusterSettings clustering;
  ChipLookup cabling;
  std::uint32_t ignoredChips;  ///< The words of a chip that has any of these ChipBits give nothing.
  Gains::Scale scale;
  const std::uint16_t* gains;
  PixelMask noisy;
};

/// A calibration that one module has for itself.
struct ModuleGain {
  float gain;
  float offset;
};

/// The settings for pixels that need no unpacking.
struct Phase2Settings {
  Phase2Settings(const SiPixelClusterThresholds& thresholds, const Geometry& geometry, const ClusterOptions& options,
                 Memory memory);

  ClusterSettings clustering;
  const ModuleGeometry* modules;
  PixelMask noisy;
  const std::optional<ModuleGain>* ownGains = nullptr;  ///< An entry for each module, or null if none has a gain.
};

/// For each Phase-1 module, a bit for each chipAreaOf() whose chip is bad. It is empty if no chip is bad.
using BadChipAreas = Mirrored<std::uint16_t>;

/// The settings for the digis of an earlier job.
struct ReclusterSettings {
  ReclusterSettings(const SiPixelClusterThresholds& thresholds, const Geometry& geometry, const ClusterOptions& options,
                    const BadChipAreas& badAreas, Memory memory);

  ClusterSettings clustering;
  ModuleLookup moduleOfDetId;
  PixelMask noisy;
  const std::uint16_t* badChips;  ///< The BadChipAreas, or null if no chip is bad.
};

}  // namespace pixreco::detail
