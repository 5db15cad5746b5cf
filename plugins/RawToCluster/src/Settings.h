// Conditions and options as the algorithms read them: plain values, and pointers into host or device memory.
#pragma once

#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>
#include <pixreco/conditions/Geometry.h>

#include "PixelMask.h"

namespace pixreco::detail {

struct ClusterSettings {
  /// The least charge of a cluster that is kept.
  PIXRECO_INLINE std::int64_t leastCharge(std::uint32_t module) const {
    const bool isLayer1 = shapes[module].layer == 0;
    return std::int64_t{thresholds.getThresholdForLayerOnCondition(isLayer1)} + (thresholds.keepAtThreshold ? 0 : 1);
  }

  SiPixelClusterThresholds thresholds;
  std::uint32_t modules;
  const ModuleShape* shapes;
  const std::uint8_t* morphing;  ///< a flag for each module; null if none is set
  bool removeDuplicates;
};

/// For raw data.
struct Phase1Settings {
  Phase1Settings(const SiPixelClusterThresholds& thresholds, const Cabling& cablingMap, const Gains& gainTable,
                 const ClusterOptions& options, Memory memory);

  ClusterSettings clustering;
  ChipLookup cabling;
  std::uint32_t ignoredChips;  ///< the ChipBits of those whose words give nothing
  Gains::Scale scale;
  const std::uint16_t* gains;
  PixelMask noisy;
};

/// For pixels that need no unpacking.
struct Phase2Settings {
  Phase2Settings(const SiPixelClusterThresholds& thresholds, const Geometry& geometry, const ClusterOptions& options,
                 Memory memory);

  ClusterSettings clustering;
  const ModuleGeometry* modules;
  PixelMask noisy;
};

}  // namespace pixreco::detail
