// Puts an event's pixels in order: by module, column and row. Compiled once for each instruction set.
#if defined(PIXRECO_SORT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_SORT_INL
#undef PIXRECO_SORT_INL
#else
#define PIXRECO_SORT_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "Network-inl.h"
#include "Workspace.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace gpuClustering;

constexpr hn::ScalableTag<std::int32_t> ints;
constexpr hn::ScalableTag<std::uint32_t> words;

/// A flag for each of a loop's elements, set a vector at a time, for when few are set. Highway's CompressStore would
/// do, but under GCC its version 1.0 copies a table of 1 kB on every call.
class Flags {
 public:
  Flags(Room<std::uint64_t>& room, std::size_t count) : words_(room.reserve(count / 64 + 1)), count_(count) {}

  /// To be called for first = 0, lanes, 2 lanes and so on.
  template <class Tag, class Mask>
  HWY_INLINE void set(Tag tag, std::size_t first, Mask mask) {
    std::uint64_t bits = 0;
    StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    words_[first / 64] = current_ = (first % 64 == 0 ? 0 : current_) | bits << first % 64;
  }

  template <class Use>
  HWY_INLINE void forEachSet(Use use) const {
    for (std::size_t first = 0; first < count_; first += 64) {
      std::uint64_t bits = words_[first / 64];
      if (count_ - first < 64) bits &= (std::uint64_t{1} << (count_ - first)) - 1;
      for (; bits != 0; bits &= bits - 1) use(static_cast<std::uint32_t>(first + std::countr_zero(bits)));
    }
  }

 private:
  std::uint64_t* words_;
  std::size_t count_;
  std::uint64_t current_ = 0;
};

inline void startsFromCounts(std::uint32_t* counts, std::uint32_t size) {
  std::uint32_t sum = 0;
#pragma GCC unroll 4
  for (std::uint32_t i = 0; i < size; ++i) sum += std::exchange(counts[i], sum);
}

/// Counts each module's pixels, and lists the runs of adjacent digis module by module. A detector sends about one run
/// a module, so this is far cheaper than sorting digis, and no worse when they come in any order. Returns the number
/// of modules that have pixels.
HWY_NOINLINE inline std::uint32_t countModules(ClusterWorkspace& work, View<const Digis> digis, std::uint32_t modules) {
  const std::uint16_t* module = digis.moduleInd().data();
  const std::uint32_t rows = digis.rows();
  Flags ends(work.flags, rows > 0 ? rows - 1 : 0);
  const hn::CappedTag<std::uint16_t, 32> halves;
  for (std::size_t i = 0; i < rows; i += Lanes(halves))
    ends.set(halves, i, Ne(LoadU(halves, module + i), LoadU(halves, module + i + 1)));
  std::uint32_t* starts = work.runStarts.reserve(rows + 1);
  std::size_t runs = rows > 0;
  starts[0] = 0;
  ends.forEachSet([&](std::uint32_t last) { starts[runs++] = last + 1; });
  starts[runs] = rows;

  // Digis that are no pixels go to a module past the last.
  std::uint32_t* pixels = work.pixelsInModule.reserve(modules + 1);
  std::uint32_t* runsEnd = work.runsEnd.reserve(modules + 1);
  std::fill_n(pixels, modules + 1, 0);
  std::fill_n(runsEnd, modules + 1, 0);
  for (std::size_t run = 0; run < runs; ++run) {
    const std::uint32_t index = std::min<std::uint32_t>(module[starts[run]], modules);
    pixels[index] += starts[run + 1] - starts[run];
    ++runsEnd[index];
  }
  startsFromCounts(runsEnd, modules + 1);
  Run* sorted = work.runs.reserve(runs);
  for (std::size_t run = 0; run < runs; ++run) {
    sorted[runsEnd[std::min<std::uint32_t>(module[starts[run]], modules)]++] = {starts[run],
                                                                                starts[run + 1] - starts[run]};
  }
  runsEnd[-1] = 0;
  return modules - std::count(pixels, pixels + modules, 0);
}

/// Copies a chunk's pdigi, digi rows and module tags into the workspace, module by module. Returns the rows.
HWY_NOINLINE inline const std::uint32_t* gatherPixels(ClusterWorkspace& work, const Chunk& chunk,
                                                      View<const Digis> digis) {
  Key* tags = work.keys.reserve(chunk.pixels);
  std::uint32_t *rows = work.unsortedDigis.reserve(chunk.pixels), *cells = work.unsorted.reserve(chunk.pixels);
  const std::uint32_t* packed = digis.pdigi().data();
  const std::uint32_t* runsEnd = work.runsEnd.data();
  const Run* end = work.runs.data() + runsEnd[chunk.endModule - 1];
  const std::uint32_t firstModule = chunk.firstModule;
  std::size_t count = 0;
  for (const Run* next = work.runs.data() + (runsEnd - 1)[firstModule]; next != end; count += next++->count) {
    const Run run = *next;
    const auto tag = Set(ints, static_cast<Key>(digis.moduleInd(run.first) - firstModule) * moduleStep);
    for (std::uint32_t i = 0; i < run.count; i += Lanes(words)) {
      StoreU(LoadU(words, packed + run.first + i), words, cells + count + i);
      StoreU(Add(Iota(words, 0), Set(words, run.first + i)), words, rows + count + i);
      StoreU(tag, ints, tags + count + i);
    }
  }
  return rows;
}

/// The plain way, for a chunk whose pixels cannot be told apart in 32 bits.
inline void sortWide(ClusterWorkspace& work, std::uint32_t pixels) {
  std::uint64_t* wide = work.wide.reserve(pixels);
  Key* keys = work.keys.data();
  for (std::uint32_t i = 0; i < pixels; ++i) {
    wide[i] =
        static_cast<std::uint64_t>(keys[i] | keyOf({work.unsorted.data()[i]})) << 32 | work.unsortedDigis.data()[i];
  }
  std::sort(wide, wide + pixels);
  for (std::uint32_t i = 0; i < pixels; ++i) {
    keys[i] = static_cast<Key>(wide[i] >> 32);
    work.digis.data()[i] = static_cast<std::uint32_t>(wide[i]);
  }
}

/// Fills the workspace's keys and digis for a chunk. What is sorted is  | column | row | place in the chunk |,
/// with as few bits for the first two as the modules' sizes allow.
HWY_NOINLINE inline void sortPixels(ClusterWorkspace& work, const Chunk& chunk, const ModuleShape* shapes,
                                    View<const Digis> digis) {
  const std::size_t pixels = chunk.pixels;
  const std::uint32_t* unsortedRows = gatherPixels(work, chunk, digis);
  std::uint32_t* rows = work.digis.reserve(pixels);
  std::uint32_t rowMask = 1, columnMask = 1;
  for (std::uint32_t module = chunk.firstModule; module < chunk.endModule; ++module) {
    rowMask |= shapes[module].rows - 1U;
    columnMask |= shapes[module].columns - 1U;
  }
  const int columnShift = std::countl_zero(columnMask),
            rowShift = columnShift - static_cast<int>(std::bit_width(rowMask));
  if (pixels > std::size_t{1} << rowShift) return sortWide(work, pixels);

  std::uint32_t *unsorted = work.unsorted.data(), *sorted = work.sorted.reserve(pixels);
  const auto field = Set(words, 2047);
  auto place = Iota(words, 0);
  for (std::size_t i = 0; i < pixels; i += Lanes(words), place = Add(place, Set(words, Lanes(words)))) {
    const auto digi = Load(words, unsorted + i);
    const auto column = ShiftLeftSame(hn::ShiftRight<11>(digi), columnShift);
    Store(Or(Or(column, ShiftLeftSame(And(digi, field), rowShift)), place), words, unsorted + i);
  }

  std::size_t first = 0;
  for (const std::uint32_t count :
       std::span(work.pixelsInModule.data() + chunk.firstModule, chunk.endModule - chunk.firstModule)) {
    if (count > 0) network::sort(unsorted + first, count, sorted + first);
    first += count;
  }

  Key* keys = work.keys.data();
  const auto places = Set(words, (1U << rowShift) - 1), belowColumn = Set(words, (1U << columnShift) - 1);
  for (std::size_t i = 0; i < pixels; i += Lanes(words)) {
    const auto item = Load(words, sorted + i);
    const auto cell =
        Or(hn::ShiftLeft<12>(ShiftRightSame(item, columnShift)), ShiftRightSame(And(item, belowColumn), rowShift));
    Store(Or(Load(ints, keys + i), BitCast(ints, cell)), ints, keys + i);
    Store(And(item, places), words, sorted + i);
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < pixels; ++i) rows[i] = unsortedRows[sorted[i]];
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
