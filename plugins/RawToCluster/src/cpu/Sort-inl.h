// Puts an event's pixels in order: by module, column and row. Compiled once for each instruction set.
#if defined(PIXRECO_SORT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_SORT_INL
#undef PIXRECO_SORT_INL
#else
#define PIXRECO_SORT_INL
#endif

#include <hwy/highway.h>
#include <algorithm>
#include <utility>
#include "Workspace.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using namespace gpuClustering;

constexpr hn::ScalableTag<std::int32_t> ints;
constexpr hn::ScalableTag<std::uint32_t> words;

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
  std::uint32_t* starts = work.runStarts.reserve(rows + 1);
  std::size_t runs = starts[0] = 0;
  runs += rows > 0;
  const hn::Rebind<std::uint16_t, decltype(words)> halves;
  for (std::uint32_t i = 1; i < rows; i += Lanes(words)) {
    const auto changes = Ne(PromoteTo(words, LoadU(halves, module + i)), PromoteTo(words, LoadU(halves, module + i - 1)));
    runs += CompressStore(Iota(words, i), And(changes, FirstN(words, std::min<std::size_t>(rows - i, 64))), words, starts + runs);
  }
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
    sorted[runsEnd[std::min<std::uint32_t>(module[starts[run]], modules)]++] = {starts[run], starts[run + 1] - starts[run]};
  }
  runsEnd[-1] = 0;
  return modules - std::count(pixels, pixels + modules, 0);
}

/// Copies the keys and digi rows of a chunk's pixels into the workspace, module by module.
HWY_NOINLINE inline void gatherPixels(ClusterWorkspace& work, const Chunk& chunk, View<const Digis> digis) {
  Key* keys = work.keys.reserve(chunk.pixels);
  std::uint32_t* rows = work.digis.reserve(chunk.pixels);
  const std::uint32_t* packed = digis.pdigi().data();
  const std::uint32_t* runsEnd = work.runsEnd.data();
  const Run* end = work.runs.data() + runsEnd[chunk.endModule - 1];
  const std::uint32_t firstModule = chunk.firstModule;
  for (const Run* next = work.runs.data() + (runsEnd - 1)[firstModule]; next != end; ++next) {
    const Run run = *next;
    const auto tag = Set(words, (digis.moduleInd(run.first) - firstModule) * moduleStep);
    for (std::uint32_t i = 0; i < run.count; i += Lanes(words)) {
      const auto digi = LoadU(words, packed + run.first + i);
      const auto column = And(Add(digi, digi), Set(words, 2047 * columnStep));
      StoreU(BitCast(ints, Or(Or(And(digi, Set(words, 2047)), column), tag)), ints, keys + i);
      StoreU(Add(Iota(words, 0), Set(words, run.first + i)), words, rows + i);
    }
    keys += run.count;
    rows += run.count;
  }
}

/// A radix sort of the whole chunk, which has no branch that depends on the data: by row, by column, by module.
HWY_NOINLINE inline void sortPixels(ClusterWorkspace& work, const Chunk& chunk, const ModuleShape* shapes) {
  std::array<std::uint32_t, Chunk::maxModules> moduleStart;
  std::uint32_t rows = 0, columns = 0, sum = 0;
  for (std::uint32_t module = chunk.firstModule; module < chunk.endModule; ++module) {
    rows = std::max<std::uint32_t>(rows, shapes[module].rows);
    columns = std::max<std::uint32_t>(columns, shapes[module].columns);
    moduleStart[module - chunk.firstModule] = std::exchange(sum, sum + work.pixelsInModule.data()[module]);
  }

  const std::size_t pixels = chunk.pixels;
  Key* keys = work.keys.data();
  std::uint32_t* digis = work.digis.data();
  std::uint32_t *rowStart = work.rowStart.data(), *columnStart = work.columnStart.data();
  std::fill_n(rowStart, rows, 0);
  std::fill_n(columnStart, columns, 0);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    const Key key = keys[i];
    ++rowStart[rowOf(key)];
    ++columnStart[columnOf(key)];
  }
  startsFromCounts(rowStart, rows);
  startsFromCounts(columnStart, columns);

  std::uint64_t *byRow = work.byRow.reserve(pixels), *byColumn = work.byColumn.reserve(pixels);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::uint64_t pixel = std::uint64_t{digis[i]} << 32 | static_cast<std::uint32_t>(keys[i]);
    byRow[rowStart[rowOf(static_cast<Key>(pixel))]++] = pixel;
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::uint64_t pixel = byRow[i];
    byColumn[columnStart[columnOf(static_cast<Key>(pixel))]++] = pixel;
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::uint64_t pixel = byColumn[i];
    const std::uint32_t place = moduleStart[static_cast<std::uint32_t>(pixel) / moduleStep]++;
    keys[place] = static_cast<Key>(pixel);
    digis[place] = pixel >> 32;
  }
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
