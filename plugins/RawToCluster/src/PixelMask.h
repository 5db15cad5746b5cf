#pragma once

#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco::detail {

/// A PixelSet in host or in device memory.
struct PixelMask {
  PIXRECO_INLINE static std::uint32_t cellOf(std::uint32_t row, std::uint32_t column) { return column << 16 | row; }

  PIXRECO_INLINE bool empty() const { return cells == nullptr; }

  PIXRECO_INLINE bool contains(std::uint32_t module, std::uint32_t row, std::uint32_t column) const {
    if (empty()) return false;
    const std::uint32_t* own = cells + moduleStart[module];
    const std::uint32_t count = moduleStart[module + 1] - moduleStart[module], cell = cellOf(row, column);
    const std::uint32_t at = partitionPoint(count, [&](std::uint32_t i) { return own[i] < cell; });
    return at < count && own[at] == cell;
  }

  const std::uint32_t* moduleStart;
  const std::uint32_t* cells;  ///< ascending within a module
};

}  // namespace pixreco::detail
