// Both back ends cluster pixels that are sorted by column and then by row. Duplicates are then adjacent, a pixel
// need only look back for its neighbours, and the first pixel of a cluster is the one that gives it its number.
#pragma once

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco::gpuClustering {

/// A pixel's sort key:  | module tag 30-24 | column 23-12 | row 11-0 |
/// Each field has a spare bit, so stepping off the module's edge leads to a key that no pixel has.
using Key = std::int32_t;
constexpr Key columnStep = 1 << 12, moduleStep = 1 << 24;

PIXRECO_INLINE Key keyOf(PackedDigi digi) { return static_cast<Key>(digi.column() * columnStep + digi.row()); }
PIXRECO_INLINE int rowOf(Key key) { return key & (columnStep - 1); }
PIXRECO_INLINE int columnOf(Key key) { return (key & (moduleStep - 1)) >> 12; }

/// The earlier pixels that a pixel must be joined with; itself where there is none. Two are enough, since the others
/// that it touches also touch one of these (Wu, Otoo and Suzuki, Pattern Anal. Appl. 12 (2009) 117).
struct Links {
  std::uint32_t parent, partner;
};

/// The pixels from `begin` to `end` of an array of ascending keys.
struct SortedPixels {
  const Key* keys;
  std::uint32_t begin, end;
  bool removeDuplicates;

  PIXRECO_INLINE std::uint32_t lowerBound(Key key, std::uint32_t from, std::uint32_t to) const {
    return from + detail::partitionPoint(to - from, [&](std::uint32_t i) { return keys[from + i] < key; });
  }

  /// False for each copy of a pixel that occurs more than once, if those are removed.
  PIXRECO_INLINE bool pixelStatus(std::uint32_t i) const {
    return !removeDuplicates || !((i > begin && keys[i - 1] == keys[i]) || (i + 1 < end && keys[i + 1] == keys[i]));
  }

  /// Calls use(index) for one copy of each pixel before `to` that is not removed and has a key from `lowest` to
  /// `highest`.
  template <class Use>
  PIXRECO_INLINE void forEachIn(Key lowest, Key highest, std::uint32_t to, Use use) const {
    for (std::uint32_t i = lowerBound(lowest, begin, to); i < to && keys[i] <= highest;) {
      const bool repeated = i + 1 < end && keys[i + 1] == keys[i];
      if (!repeated || !removeDuplicates) use(i);
      i = repeated ? lowerBound(keys[i] + 1, i, to) : i + 1;
    }
  }

  PIXRECO_INLINE Links linksOf(std::uint32_t i) const {
    const Key key = keys[i];
    if (!pixelStatus(i)) return {i, i};
    if (i > begin && keys[i - 1] == key) return {lowerBound(key, begin, i), i};

    //  lower   up      (the previous column, and this one)
    //  level   PIXEL
    //  higher
    std::uint32_t lower = i, level = i, higher = i;
    forEachIn(key - columnStep - 1, key - columnStep + 1, i, [&](std::uint32_t j) {
      const int step = keys[j] - (key - columnStep);
      lower = step < 0 ? j : lower;
      level = step == 0 ? j : level;
      higher = step > 0 ? j : higher;
    });
    if (level != i) return {level, i};
    if (lower == i && i > begin && keys[i - 1] == key - 1 && pixelStatus(i - 1)) lower = i - 1;
    return lower != i ? Links{lower, higher} : Links{higher, i};
  }
};

}  // namespace pixreco::gpuClustering
