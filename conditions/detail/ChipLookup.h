#pragma once

#include <pixreco/conditions/Phase1.h>

namespace pixreco::detail {

/// All that decoding needs to know of a chip, in one word.
///
///     | skipped 24 | bad 23 | uncabled 22 | innermost 21 | upper 20 | first column 19-11 | module 10-0 |
///
/// An upper chip has the module's rows 159 down to 80 and its columns in order; a lower one has rows 0 to 79 and its
/// columns in reverse.
struct ChipBits {
  static constexpr std::uint32_t firstColumnShift = 11;
  static constexpr std::uint32_t upper = 1U << 20, innermost = 1U << 21;
  static constexpr std::uint32_t uncabled = 1U << 22, bad = 1U << 23, skipped = 1U << 24;

  PIXRECO_INLINE std::uint32_t module() const { return bits & 0x7FF; }
  PIXRECO_INLINE std::uint32_t firstColumn() const { return (bits >> firstColumnShift) & 0x1FF; }
  PIXRECO_INLINE bool is(std::uint32_t flags) const { return (bits & flags) != 0; }

  std::uint32_t bits;
};

struct alignas(8) ChipEntry {
  ChipBits chip;
  std::uint32_t detId;  ///< It is noDetector if the chip is not cabled.
};

/// The cabling as decoding reads it, in host or in device memory. A FED's index is its place in Cabling::fedIds.
struct ChipLookup {
  /// A FED's entries: an uncabled one for addresses that are out of range, then one for each link and chip.
  static constexpr std::uint32_t entriesPerFed = 1 + phase1::linksPerFed * phase1::chipsPerLink;

  PIXRECO_INLINE static std::uint32_t entry(std::uint32_t link, std::uint32_t roc) {
    // Both count from 1, and an unsigned 0 - 1 is huge. So one comparison checks both ends of a range.
    const bool inRange = (link - 1 < phase1::linksPerFed) & (roc - 1 < phase1::chipsPerLink);
    return inRange ? (link - 1) * phase1::chipsPerLink + roc : 0;
  }

  /// Whether a FED reads any module whose flag is set.
  PIXRECO_INLINE bool readsAny(std::uint32_t fedIndex, const std::uint8_t* moduleFlags) const {
    for (std::uint32_t i = fedModuleStart[fedIndex]; i < fedModuleStart[fedIndex + 1]; ++i) {
      if (moduleFlags[fedModules[i]] != 0) return true;
    }
    return false;
  }

  std::uint32_t feds;
  const std::uint32_t* fedIds;
  const ChipEntry* entries;  ///< By FED index and entry.
  // FED i reads the modules from fedModules[fedModuleStart[i]] to before fedModules[fedModuleStart[i + 1]].
  const std::uint32_t* fedModuleStart;
  const std::uint32_t* fedModules;
};

}  // namespace pixreco::detail
