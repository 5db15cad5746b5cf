// Both back ends cluster pixels that are sorted by column and then by row. This has three benefits. Copies of a pixel
// are adjacent. A pixel needs only to look back for its neighbours. And the first pixel of a cluster is the one that
// decides the cluster's number.
#pragma once

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco::gpuClustering {

/// A pixel's sort key:  | module tag 30-24 | column 23-12 | row 11-0 |
///
/// Adding 1 gives the key of the next row, and adding columnStep that of the next column. Each field has a spare bit,
/// so a step off the module's edge gives a key that no pixel has. Only the CPU uses the tag, to tell modules apart.
using Key = std::int32_t;
constexpr int keyColumnShift = 12;
constexpr int keyTagShift = 24;
constexpr Key columnStep = 1 << keyColumnShift;
constexpr Key moduleStep = 1 << keyTagShift;
constexpr Key keyRowBits = columnStep - 1;
constexpr Key keyColumnBits = moduleStep - columnStep;

PIXRECO_INLINE Key keyOf(PackedDigi digi) { return static_cast<Key>(digi.column() * columnStep + digi.row()); }
PIXRECO_INLINE int rowOf(Key key) { return key & keyRowBits; }
PIXRECO_INLINE int columnOf(Key key) { return (key & keyColumnBits) >> keyColumnShift; }
PIXRECO_INLINE int tagOf(Key key) { return key >> keyTagShift; }

/// The earlier pixels that a pixel must be joined with. A link that is not needed points to the pixel itself.
///
/// A pixel has up to four earlier neighbours, which the code calls by these names:
///
///                 column - 1   column
///     row - 1     lower        up
///     row         level        PIXEL
///     row + 1     higher
///
/// Two links are enough, because `level` touches the other three, and `lower` touches `up`. See Wu, Otoo and Suzuki,
/// Pattern Anal. Appl. 12 (2009) 117.
struct Links {
  std::uint32_t parent;
  std::uint32_t partner;
};

/// The pixels from `begin` to `end` of an array of ascending keys.
struct SortedPixels {
  const Key* keys;
  std::uint32_t begin;
  std::uint32_t end;
  bool removeDuplicates;

  /// The first pixel from `from` to `to` whose key is at least `key`; `to` if there is none.
  PIXRECO_INLINE std::uint32_t lowerBound(Key key, std::uint32_t from, std::uint32_t to) const {
    return from + detail::partitionPoint(to - from, [&](std::uint32_t i) { return keys[from + i] < key; });
  }

  PIXRECO_INLINE bool equalsPrevious(std::uint32_t i) const { return i > begin && keys[i - 1] == keys[i]; }
  PIXRECO_INLINE bool equalsNext(std::uint32_t i) const { return i + 1 < end && keys[i + 1] == keys[i]; }

  /// Whether a pixel takes part in the clustering. If duplicates are removed, no copy of a repeated pixel does.
  PIXRECO_INLINE bool pixelStatus(std::uint32_t i) const {
    return !removeDuplicates || (!equalsPrevious(i) && !equalsNext(i));
  }

  /// Calls use(i) for each pixel before `to` that takes part and has a key from `lowest` to `highest`. Of a repeated
  /// pixel it gives only the first copy.
  template <class Use>
  PIXRECO_INLINE void forEachIn(Key lowest, Key highest, std::uint32_t to, Use use) const {
    std::uint32_t i = lowerBound(lowest, begin, to);
    while (i < to && keys[i] <= highest) {
      const bool repeated = equalsNext(i);
      if (!repeated || !removeDuplicates) use(i);
      i = repeated ? lowerBound(keys[i] + 1, i, to) : i + 1;
    }
  }

  /// This works for any pixels. Each back end has a faster version for pixels that are all distinct.
  PIXRECO_INLINE Links linksOf(std::uint32_t i) const {
    const Key key = keys[i];
    if (!pixelStatus(i)) return {i, i};
    if (equalsPrevious(i)) return {lowerBound(key, begin, i), i};

    const Key levelKey = key - columnStep;
    std::uint32_t lower = i;
    std::uint32_t level = i;
    std::uint32_t higher = i;
    forEachIn(levelKey - 1, levelKey + 1, i, [&](std::uint32_t j) {
      if (keys[j] < levelKey) lower = j;
      if (keys[j] == levelKey) level = j;
      if (keys[j] > levelKey) higher = j;
    });
    if (level != i) return {level, i};
    if (lower != i) return {lower, higher};
    const bool hasUp = i > begin && keys[i - 1] == key - 1 && pixelStatus(i - 1);
    if (hasUp) return {i - 1, higher};
    return {higher, i};
  }

  /// Calls join(j) for the earlier pixels that pixel i must be joined with, if pixels are joined up to these distances.
  ///
  /// Within a column, each pixel is joined with the one before it, if that is near enough. A pixel's neighbours in an
  /// earlier column then form at most two such chains, because they span only twice the distance. So it is enough to
  /// join the first and the last of them, however many there are. All pixels must take part.
  template <class Join>
  PIXRECO_INLINE void forEachLinkWithin(int rowDistance, int columnDistance, std::uint32_t i, Join join) const {
    const Key key = keys[i];
    // Copies of a pixel all join the first, since a chain of them could be very long.
    if (equalsPrevious(i)) {
      join(lowerBound(key, begin, i));
      return;
    }
    if (i > begin && key - keys[i - 1] <= rowDistance) join(i - 1);

    const int column = columnOf(key);
    std::uint32_t next = lowerBound((column - columnDistance) * columnStep, begin, i);
    while (columnOf(keys[next]) < column) {
      const Key columnStart = columnOf(keys[next]) * columnStep;
      const Key level = columnStart + rowOf(key);
      const std::uint32_t first = lowerBound(level - rowDistance, next, i);
      const std::uint32_t pastLast = lowerBound(level + rowDistance + 1, first, i);
      if (first < pastLast) join(first);
      if (first + 1 < pastLast) join(pastLast - 1);
      next = lowerBound(columnStart + columnStep, pastLast, i);
    }
  }
};

}  // namespace pixreco::gpuClustering
