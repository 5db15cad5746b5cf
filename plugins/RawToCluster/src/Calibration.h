// Turns a pixel's ADC count into a charge in electrons. Both back ends use these functions.
#pragma once

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>

#include "Settings.h"

namespace pixreco {

namespace gpuCalibPixel {

/// Limits the value and then rounds it towards 0. Without the limits, extreme constants would overflow the int.
template <class Real>
PIXRECO_INLINE int truncateWithin(Real value, Real lowest, Real highest) {
  // With the upper limit in a statement of its own, GCC 12 no longer vectorises the Phase-2 calibration.
  value = value > lowest ? value : lowest;
  return static_cast<int>(value < highest ? value : highest);
}

/// A Phase-1 pixel's charge in electrons. `codes` are the gain and pedestal codes of its half column.
PIXRECO_INLINE int calibDigis(int adc, int codes, bool isLayer1, const Gains::Scale& scale,
                              const SiPixelClusterThresholds& thresholds) {
  constexpr float minCharge = 100;
  constexpr float maxCharge = UINT16_MAX;

  // All four constants are read before any is chosen, because a conditional read keeps a loop from vectorising.
  const float gainInLayer1 = thresholds.vCaltoElectronGain_L1;
  const float gainElsewhere = thresholds.vCaltoElectronGain;
  const float offsetInLayer1 = thresholds.vCaltoElectronOffset_L1;
  const float offsetElsewhere = thresholds.vCaltoElectronOffset;
  const float electronsPerVcal = isLayer1 ? gainInLayer1 : gainElsewhere;
  const float offset = isLayer1 ? offsetInLayer1 : offsetElsewhere;

  const float gain = scale.gain(codes);
  const float vcal = static_cast<float>(adc) * gain - scale.pedestal(codes) * gain;
  return truncateWithin(vcal * electronsPerVcal + offset, minCharge, maxCharge);
}

/// How many times more charge a Phase-2 ADC count stands for above the kink than below it.
PIXRECO_INLINE int slopeAboveKink(int readoutMode) {
  constexpr int steepestMode = 10;
  const int mode = readoutMode < steepestMode ? readoutMode : steepestMode;
  const int root = mode > 1 ? mode - 1 : 1;
  return root * root;
}

/// A Phase-2 pixel's charge in electrons.
PIXRECO_INLINE int calibDigisPhase2(int adc, const SiPixelClusterThresholds& thresholds) {
  constexpr double maxCharge = UINT16_MAX;
  constexpr double largestInt = 1e9;

  const int mode = thresholds.phase2ReadoutMode;
  if (mode < 0) return truncateWithin<float>(static_cast<float>(adc) * thresholds.electronPerADCGain, 0, maxCharge);

  // Half a step is added, because a count stands for the middle of its range of charges.
  const int kink = thresholds.phase2KinkADC;
  const double slope = slopeAboveKink(mode);
  const double belowKink = adc + 0.5;
  const double aboveKink = (static_cast<double>(adc) - kink) * slope + kink + 0.5 * slope;
  const double counts = adc < kink ? belowKink : aboveKink;
  const double charge = truncateWithin(counts * thresholds.electronPerADCGain, -largestInt, largestInt);
  return truncateWithin(charge + thresholds.phase2DigiBaseline, 0., maxCharge);
}

}  // namespace gpuCalibPixel

namespace detail {

/// The row of a word that is no pixel.
constexpr Digis::Row noDigi{.moduleInd = gpuClustering::invalidModuleId, .clus = gpuClustering::invalidClusterId};

/// A pixel's charge if its module has a calibration of its own. The module must be in the geometry.
PIXRECO_INLINE std::optional<std::uint16_t> ownChargeOf(const Pixels::Row& pixel, const Phase2Settings& settings) {
  if (settings.ownGains == nullptr || !settings.ownGains[pixel.module]) return {};
  const ModuleGain own = *settings.ownGains[pixel.module];
  return gpuCalibPixel::truncateWithin<float>(static_cast<float>(pixel.adc) * own.gain + own.offset, 0, UINT16_MAX);
}

/// The error for a pixel that the geometry does not have. Its type is 0 if the pixel is fine. Its word is
///
///     | module 63-48 | row 47-32 | column 31-16 | ADC 15-0 |
PIXRECO_INLINE FedErrors::Row errorOf(const Pixels::Row& pixel, const Phase2Settings& settings) {
  const std::uint64_t word = (std::uint64_t{pixel.module} << 48) | (std::uint64_t{pixel.row} << 32) |
                             (std::uint64_t{pixel.col} << 16) | pixel.adc;
  if (pixel.module >= settings.clustering.modules) {
    return {.type = static_cast<std::uint32_t>(FedErrorType::InvalidChip), .rawId = noDetector, .word = word};
  }
  const ModuleShape shape = settings.clustering.shapes[pixel.module];
  if (pixel.row < shape.rows && pixel.col < shape.columns) return {};
  const std::uint32_t detId = settings.modules[pixel.module].detId;
  return {.type = static_cast<std::uint32_t>(FedErrorType::InvalidPixel), .rawId = detId, .word = word};
}

}  // namespace detail
}  // namespace pixreco
