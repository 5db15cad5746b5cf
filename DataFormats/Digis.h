#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

namespace gpuClustering {
/// The moduleInd of a word that is no pixel, or of a pixel that was removed. It is not a valid index.
constexpr std::uint16_t invalidModuleId = 65534;
/// The clus of such a word or pixel.
constexpr std::int32_t invalidClusterId = -9999;
}  // namespace gpuClustering

/// A digi is one pixel's signal. The table has a row for each 32-bit payload word, or for each input pixel, so not
/// every row is a pixel of a cluster. Test `clus >= 0` before using moduleInd or clus as an index.
PIXRECO_TABLE(Digis,
              (std::uint16_t, moduleInd, "", "Module index; 65534 if no pixel, or removed"),
              (std::uint16_t, xx, "", "Row"),
              (std::uint16_t, yy, "", "Column"),
              (std::uint16_t, adc, "e", "Calibrated charge"),
              (std::int32_t, clus, "", "Number of the cluster in its module; -9999 if no pixel, or removed"),
              (std::uint32_t, pdigi, "", "Row, column and raw ADC (at most 1023), packed"),
              (std::uint32_t, rawIdArr, "", "Detector id"));

/// Pixels that need no unpacking, in any order.
PIXRECO_TABLE(Pixels,
              (std::uint16_t, module, "", "Module index"),
              (std::uint16_t, row, "", "Row"),
              (std::uint16_t, col, "", "Column"),
              (std::uint16_t, adc, "", "Raw ADC"));

/// A value of the pdigi column:  | raw ADC 31-22 | column 21-11 | row 10-0 |
struct PackedDigi {
  static constexpr std::uint32_t columnShift = 11;
  static constexpr std::uint32_t adcShift = 22;
  static constexpr std::uint32_t positionMask = 2047;
  static constexpr std::uint32_t maxAdc = 1023;

  std::uint32_t bits;

  /// An ADC count that does not fit is stored as maxAdc.
  PIXRECO_INLINE static PackedDigi of(std::uint32_t row, std::uint32_t column, std::uint32_t adc) {
    const std::uint32_t storedAdc = adc < maxAdc ? adc : maxAdc;
    return {row | (column << columnShift) | (storedAdc << adcShift)};
  }
  PIXRECO_INLINE std::uint32_t row() const { return bits & positionMask; }
  PIXRECO_INLINE std::uint32_t column() const { return (bits >> columnShift) & positionMask; }
  PIXRECO_INLINE std::uint32_t adc() const { return bits >> adcShift; }
};

}  // namespace pixreco
