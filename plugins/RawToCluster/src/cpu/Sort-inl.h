// Stage 2 of the CPU's clustering: sorts each module's pixels by column and then by row.
//
// It takes a chunk's pixels as gatherPixels leaves them, and gives work.keys and work.digis. The sorting network
// handles plain 32-bit numbers, so each pixel is packed into one item, and unpacked again after the sort:
//
//     31                 columnShift       rowShift                     0
//     |      column      |       row       |     place in the chunk     |
//
// The column and the row get as few bits as the sizes of the chunk's modules allow.
#if defined(PIXRECO_SORT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_SORT_INL
#undef PIXRECO_SORT_INL
#else
#define PIXRECO_SORT_INL
#endif

#include <algorithm>
#include <bit>

#include "Network-inl.h"
#include "Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

struct ItemLayout {
  int columnShift;
  int rowShift;

  /// The most pixels that the bits for the place can tell apart.
  std::size_t maxPixels() const { return std::size_t{1} << rowShift; }
};

inline ItemLayout itemLayoutOf(const Chunk& chunk, const ModuleShape* shapes) {
  std::uint32_t usedRowBits = 1;
  std::uint32_t usedColumnBits = 1;
  for (std::uint32_t module = chunk.firstModule; module < chunk.endModule; ++module) {
    usedRowBits |= shapes[module].rows - 1U;
    usedColumnBits |= shapes[module].columns - 1U;
  }
  const int columnShift = std::countl_zero(usedColumnBits);
  return {columnShift, columnShift - static_cast<int>(std::bit_width(usedRowBits))};
}

/// Replaces each pdigi by its item, a vector at a time.
HWY_INLINE void packItems(std::uint32_t* values, std::size_t pixels, ItemLayout layout) {
  const auto positionMask = Set(words, PackedDigi::positionMask);
  auto place = Iota(words, 0);
  for (std::size_t i = 0; i < pixels; i += Lanes(words)) {
    const auto pdigi = Load(words, values + i);
    // The ADC lies above the column, and is shifted out at the top.
    const auto column = ShiftLeftSame(hn::ShiftRight<PackedDigi::columnShift>(pdigi), layout.columnShift);
    const auto row = ShiftLeftSame(And(pdigi, positionMask), layout.rowShift);
    Store(Or(Or(column, row), place), words, values + i);
    place = Add(place, Set(words, Lanes(words)));
  }
}

/// Adds each item's column and row to the key, which has its tag already. Only the place is left in the item.
HWY_INLINE void unpackItems(std::uint32_t* items, Key* keys, std::size_t pixels, ItemLayout layout) {
  const auto belowRow = Set(words, (1U << layout.rowShift) - 1);
  const auto belowColumn = Set(words, (1U << layout.columnShift) - 1);
  for (std::size_t i = 0; i < pixels; i += Lanes(words)) {
    const auto item = Load(words, items + i);
    const auto column = ShiftRightSame(item, layout.columnShift);
    const auto row = ShiftRightSame(And(item, belowColumn), layout.rowShift);
    const auto position = BitCast(ints, Or(hn::ShiftLeft<keyColumnShift>(column), row));
    Store(Or(Load(ints, keys + i), position), ints, keys + i);
    Store(And(item, belowRow), words, items + i);
  }
}

/// The slow way, for a chunk whose items do not fit in 32 bits. It sorts  | key 63-32 | digi row 31-0 |.
inline void sortWide(ClusterWorkspace& work, std::uint32_t pixels) {
  std::uint64_t* items = work.wide.reserve(pixels);
  Key* keys = work.keys.data();
  for (std::uint32_t i = 0; i < pixels; ++i) {
    const std::uint64_t key = keys[i] | keyOf({work.unsorted.data()[i]});
    items[i] = (key << 32) | work.unsortedDigis.data()[i];
  }
  std::sort(items, items + pixels);
  for (std::uint32_t i = 0; i < pixels; ++i) {
    keys[i] = static_cast<Key>(items[i] >> 32);
    work.digis.data()[i] = static_cast<std::uint32_t>(items[i]);
  }
}

HWY_NOINLINE inline void sortPixels(ClusterWorkspace& work, const Chunk& chunk, const ModuleShape* shapes) {
  const std::size_t pixels = chunk.pixels;
  std::uint32_t* rows = work.digis.reserve(pixels);
  const ItemLayout layout = itemLayoutOf(chunk, shapes);
  if (pixels > layout.maxPixels()) {
    sortWide(work, pixels);
    return;
  }

  std::uint32_t* unsorted = work.unsorted.data();
  std::uint32_t* sorted = work.sorted.reserve(pixels);
  packItems(unsorted, pixels, layout);

  const std::span moduleSizes(work.pixelsInModule.data() + chunk.firstModule, chunk.endModule - chunk.firstModule);
  std::size_t first = 0;
  for (const std::uint32_t count : moduleSizes) {
    if (count > 0) network::sort(unsorted + first, count, sorted + first);
    first += count;
  }

  unpackItems(sorted, work.keys.data(), pixels, layout);
  const std::uint32_t* unsortedRows = work.unsortedDigis.data();
#pragma GCC unroll 8
  for (std::size_t i = 0; i < pixels; ++i) rows[i] = unsortedRows[sorted[i]];
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
