#pragma once

#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco {

/// The charge cuts and the constants that turn ADC counts into electrons. The defaults are those of Run 2.
struct SiPixelClusterThresholds {
  std::int32_t layer1 = 2000;       ///< the cut in layer index 0, in electrons
  std::int32_t otherLayers = 4000;  ///< the cut elsewhere

  float vCaltoElectronGain = 47;
  float vCaltoElectronGain_L1 = 50;
  float vCaltoElectronOffset = -60;
  float vCaltoElectronOffset_L1 = -670;

  float electronPerADCGain = 1500;
  std::int32_t phase2ReadoutMode = 3;
  std::int32_t phase2DigiBaseline = 1000;
  std::int32_t phase2KinkADC = 8;

  bool keepAtThreshold = false;  ///< whether a cluster whose charge equals the cut is kept

  PIXRECO_HOST_DEVICE constexpr std::int32_t getThresholdForLayerOnCondition(bool isLayer1) const {
    return isLayer1 ? layer1 : otherLayers;
  }

  static constexpr SiPixelClusterThresholds run3() {
    return {.layer1 = 4000,
            .vCaltoElectronGain = 1,
            .vCaltoElectronGain_L1 = 1,
            .vCaltoElectronOffset = 0,
            .vCaltoElectronOffset_L1 = 0,
            .keepAtThreshold = true};
  }
  static constexpr SiPixelClusterThresholds phase2() { return {.layer1 = 4000, .keepAtThreshold = true}; }
};

}  // namespace pixreco
