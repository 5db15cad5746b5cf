#pragma once

#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco::detail {

/// A view of a PixelSet, in host or in device memory.
struct PixelMask {
  /// A pixel's position in its module as one number.
  PIXRECO_INLINE static std::uint32_t cellOf(std::uint32_t row, std::uint32_t column) { return (column << 16) | row; }

  PIXRECO_INLINE bool empty() const { return cells == nullptr; }

  /// The module may be any 16-bit number, invalidModuleId included.
  PIXRECO_INLINE bool contains(std::uint32_t module, std::uint32_t row, std::uint32_t column) const {
    if (empty()) return false;
    const std::uint32_t* listed = cells + moduleStart[module];
    const std::uint32_t count = moduleStart[module + 1] - moduleStart[module];
    const std::uint32_t cell = cellOf(row, column);
    const std::uint32_t found = partitionPoint(count, [&](std::uint32_t i) { return listed[i] < cell; });
    return found < count && listed[found] == cell;
  }

  const std::uint32_t* moduleStart;  ///< Where each module's pixels begin in `cells`.
  const std::uint32_t* cells;        ///< They ascend within a module.
};

}  // namespace pixreco::detail
