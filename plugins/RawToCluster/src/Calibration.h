#pragma once

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>

#include "Settings.h"

namespace pixreco {

namespace gpuCalibPixel {

/// Rounds towards 0, after limiting the value, so that the conversion is defined for any constants.
template <class Real>
PIXRECO_INLINE int truncateWithin(Real value, Real lowest, Real highest) {
  value = value > lowest ? value : lowest;
  return static_cast<int>(value < highest ? value : highest);
}

/// A Phase-1 pixel's charge in electrons, from the gain codes of its half column.
PIXRECO_INLINE int calibDigis(int adc, int codes, bool isLayer1, const Gains::Scale& scale,
                              const SiPixelClusterThresholds& thresholds) {
  const float gain = scale.gain(codes);
  const float vcal = static_cast<float>(adc) * gain - scale.pedestal(codes) * gain;
  const float gains[] = {thresholds.vCaltoElectronGain, thresholds.vCaltoElectronGain_L1};
  const float offsets[] = {thresholds.vCaltoElectronOffset, thresholds.vCaltoElectronOffset_L1};
  return truncateWithin(vcal * (isLayer1 ? gains[1] : gains[0]) + (isLayer1 ? offsets[1] : offsets[0]), 100.F, 65535.F);
}

/// A Phase-2 pixel's charge in electrons. Above the kink, each count stands for more charge.
PIXRECO_INLINE int calibDigisPhase2(int adc, const SiPixelClusterThresholds& thresholds) {
  const int mode = thresholds.phase2ReadoutMode, kink = thresholds.phase2KinkADC;
  if (mode < 0) return truncateWithin(static_cast<float>(adc) * thresholds.electronPerADCGain, 0.F, 65535.F);
  const int step = mode <= 1 ? 1 : (mode < 10 ? mode : 10) - 1;
  const double slope = step * step;
  const double counts = adc < kink ? adc + 0.5 : (static_cast<double>(adc) - kink) * slope + kink + 0.5 * slope;
  const double charge = truncateWithin(counts * thresholds.electronPerADCGain, -1e9, 1e9);
  return truncateWithin(charge + thresholds.phase2DigiBaseline, 0., 65535.);
}

}  // namespace gpuCalibPixel

namespace detail {

constexpr Digis::Row noDigi{gpuClustering::invalidModuleId, 0, 0, 0, gpuClustering::invalidClusterId, 0, 0};

/// The error for a pixel that the geometry does not have; its type is 0 if there is none. The word holds the module,
/// row, column and ADC, 16 bits each, from the top.
PIXRECO_INLINE FedErrors::Row errorOf(const Pixels::Row& pixel, const Phase2Settings& settings) {
  const std::uint64_t word =
      std::uint64_t{pixel.module} << 48 | std::uint64_t{pixel.row} << 32 | std::uint64_t{pixel.col} << 16 | pixel.adc;
  if (pixel.module >= settings.clustering.modules)
    return {0, static_cast<std::uint32_t>(FedErrorType::InvalidChip), noDetector, word};
  const ModuleShape shape = settings.clustering.shapes[pixel.module];
  if (pixel.row < shape.rows && pixel.col < shape.columns) return {};
  return {0, static_cast<std::uint32_t>(FedErrorType::InvalidPixel), settings.modules[pixel.module].detId, word};
}

}  // namespace detail
}  // namespace pixreco
