#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

namespace gpuClustering {
/// The moduleInd of a word that is no pixel, or of a pixel that was removed.
constexpr std::uint16_t invalidModuleId = 65534;
/// The clus of the same.
constexpr std::int32_t invalidClusterId = -9999;
}  // namespace gpuClustering

/// One row for each 32-bit payload word, or for each input pixel.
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

/// The pdigi column:  | raw ADC 31-22 | column 21-11 | row 10-0 |
struct PackedDigi {
  std::uint32_t bits;

  PIXRECO_INLINE static PackedDigi of(std::uint32_t row, std::uint32_t column, std::uint32_t adc) {
    return {row | column << 11 | (adc < 1023 ? adc : 1023) << 22};
  }
  PIXRECO_INLINE std::uint32_t row() const { return bits & 2047; }
  PIXRECO_INLINE std::uint32_t column() const { return bits >> 11 & 2047; }
  PIXRECO_INLINE std::uint32_t adc() const { return bits >> 22; }
};

}  // namespace pixreco
