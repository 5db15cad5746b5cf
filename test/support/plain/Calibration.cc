#include <algorithm>
#include <cmath>

#include "Steps.h"

namespace pixreco::test::plain {
namespace {

/// A pixel that has no charge, or is listed as noisy, becomes a removed digi.
void addDigi(Tables& out, const PlainOptions& options, const Pixels::Row& pixel, std::uint32_t detId,
             std::optional<int> charge) {
  const bool isKept = charge && !options.noisy.contains({pixel.module, pixel.row, pixel.col});
  const std::uint32_t adc = std::min<std::uint32_t>(pixel.adc, 1023);
  const std::uint32_t packed = pixel.row | (pixel.col << 11) | (adc << 22);
  out.digis.builder().append({.moduleInd = isKept ? pixel.module : removedModule,
                              .xx = pixel.row,
                              .yy = pixel.col,
                              .adc = static_cast<std::uint16_t>(isKept ? *charge : 0),
                              .clus = noCluster,
                              .pdigi = packed,
                              .rawIdArr = detId});
}

/// A pixel in a dead or noisy half column has no charge.
std::optional<int> phase1Charge(const Gains& gains, const SiPixelClusterThresholds& settings,
                                const Pixels::Row& pixel) {
  const std::size_t halfColumn = (pixel.module * 416 + pixel.col) * 2 + pixel.row / 80;
  const std::uint32_t gainCode = gains.codes()[halfColumn] % 256;
  const std::uint32_t pedestalCode = gains.codes()[halfColumn] / 256;
  const Gains::Scale& scale = gains.scale();
  if (pedestalCode == scale.deadFlag || pedestalCode == scale.noisyFlag) return std::nullopt;

  const float gain = gainCode * scale.gainStep + scale.minGain;
  const float pedestal = pedestalCode * scale.pedestalStep + scale.minPedestal;
  const float vcal = pixel.adc * gain - pedestal * gain;
  const bool inLayer1 = pixel.module < 96;
  const float electrons = inLayer1 ? vcal * settings.vCaltoElectronGain_L1 + settings.vCaltoElectronOffset_L1
                                   : vcal * settings.vCaltoElectronGain + settings.vCaltoElectronOffset;
  return std::clamp(static_cast<int>(electrons), 100, 65535);
}

double phase2Charge(const SiPixelClusterThresholds& settings, int adc) {
  const int mode = settings.phase2ReadoutMode;
  if (mode < 0) return std::trunc(adc * settings.electronPerADCGain);

  const int kink = settings.phase2KinkADC;
  const double slope = mode <= 1 ? 1 : std::pow(std::min(mode, 10) - 1, 2);
  const double counts = adc < kink ? adc + 0.5 : (adc - kink) * slope + kink + 0.5 * slope;
  return std::trunc(counts * settings.electronPerADCGain) + settings.phase2DigiBaseline;
}

}  // namespace

void calibratePhase1(Tables& out, const Gains& gains, const PlainOptions& options, const Pixels::Row& pixel,
                     std::uint32_t detId) {
  addDigi(out, options, pixel, detId, phase1Charge(gains, options.thresholds, pixel));
}

void calibratePhase2(Tables& out, const PlainOptions& options, const Pixels::Row& pixel, std::uint32_t detId) {
  const double charge = std::min(phase2Charge(options.thresholds, pixel.adc), 65535.0);
  addDigi(out, options, pixel, detId, static_cast<int>(charge));
}

}  // namespace pixreco::test::plain
