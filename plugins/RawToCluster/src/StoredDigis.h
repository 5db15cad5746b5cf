// Makes the digis of an earlier job ready to be clustered again. Both back ends use this.
#pragma once

#include "Calibration.h"

namespace pixreco::detail {

/// Which sixteenth of a Phase-1 module a pixel is in. Each is read by one chip.
///
///     rows 80-159   8  9 10 11 12 13 14 15
///     rows  0-79    0  1  2  3  4  5  6  7
///                   column 0   ...     415
PIXRECO_INLINE std::uint32_t chipAreaOf(std::uint32_t row, std::uint32_t column) {
  constexpr std::uint32_t chipsInARow = phase1::columns / phase1::chipColumns;
  return row / phase1::chipRows * chipsInARow + column / phase1::chipColumns;
}

enum class DigiFault { None, NotInGeometry, ContradictsPdigi };

// The messages for those faults.
constexpr const char* digiNotInGeometry =
    "the geometry has no row, column or detector that a digi names, so the digis are of another detector";
constexpr const char* digiContradictsPdigi = "a digi's pdigi has another row or column than its xx and yy";

struct RestoredDigi {
  Digis::Row digi;
  DigiFault fault;
};

/// Gives a stored digi the module and the masks of this job. Its moduleInd and clus are never used as indices.
PIXRECO_INLINE RestoredDigi restoreDigi(Digis::Row digi, const ReclusterSettings& settings) {
  digi.clus = gpuClustering::invalidClusterId;
  // A pixel that was cut, or removed as a duplicate, has kept its charge and comes back. Other rows stay as they are.
  const bool isPixel = digi.moduleInd != gpuClustering::invalidModuleId || digi.adc > 0;

  // A dead or noisy pixel has no charge but still has its detector id. A bad chip erases it like any other pixel.
  if (!isPixel && settings.badChips == nullptr) return {digi, DigiFault::None};
  const std::uint32_t module = settings.moduleOfDetId.find(digi.rawIdArr);
  const bool isInGeometry = module != ModuleLookup::notFound && digi.xx < settings.clustering.shapes[module].rows &&
                            digi.yy < settings.clustering.shapes[module].columns;
  if (isPixel && !isInGeometry) return {noDigi, DigiFault::NotInGeometry};
  if (isInGeometry && settings.badChips != nullptr) {
    const bool isOnBadChip = ((settings.badChips[module] >> chipAreaOf(digi.xx, digi.yy)) & 1) != 0;
    if (isOnBadChip) return {noDigi, DigiFault::None};
  }
  if (!isPixel) return {digi, DigiFault::None};

  // The clustering takes a pixel's position from pdigi.
  const PackedDigi packed{digi.pdigi};
  if (packed.row() != digi.xx || packed.column() != digi.yy) return {noDigi, DigiFault::ContradictsPdigi};

  digi.moduleInd = module;
  if (settings.noisy.contains(module, digi.xx, digi.yy)) {
    digi.moduleInd = gpuClustering::invalidModuleId;
    digi.adc = 0;
  }
  return {digi, DigiFault::None};
}

}  // namespace pixreco::detail
