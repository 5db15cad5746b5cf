// Stage 1 of the CPU's clustering: finds each module's digis.
//
// A detector sends a module's digis one after another, in about one run. So the runs are sorted by module, and not the
// digis. That is far cheaper for real data, and no worse for digis in any order.
//
//     moduleInd:   7 7 7 2 2 - 7 7          (- is a word that is no pixel)
//     runs:        module 2: rows 3-4;   module 7: rows 0-2 and 6-7
#if defined(PIXRECO_GROUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_GROUP_INL
#undef PIXRECO_GROUP_INL
#else
#define PIXRECO_GROUP_INL
#endif

#include <algorithm>

#include "Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

/// Fills work.runStarts with the first row of each run, and then the number of rows. Returns the number of runs.
/// It compares a vector of rows at a time with the rows that follow them.
inline std::size_t findRuns(ClusterWorkspace& work, View<const Digis> digis) {
  const std::uint16_t* module = digis.moduleInd().data();
  const std::uint32_t rows = digis.rows();
  std::uint32_t* starts = work.runStarts.reserve(rows + 1);
  starts[0] = 0;
  if (rows == 0) return 0;

  Flags endsRun(work.flags, rows - 1);
  const hn::CappedTag<std::uint16_t, 32> shorts;
  for (std::size_t i = 0; i < rows; i += Lanes(shorts)) {
    endsRun.set(shorts, i, Ne(LoadU(shorts, module + i), LoadU(shorts, module + i + 1)));
  }
  std::size_t runs = 1;
  endsRun.forEachSet([&](std::uint32_t last) {
    starts[runs] = last + 1;
    ++runs;
  });
  starts[runs] = rows;
  return runs;
}

/// Takes an event's digis. Fills work.pixelsInModule, work.runs and work.moduleRunStart by a counting sort of the runs.
/// Returns the number of modules that have pixels.
HWY_NOINLINE inline std::uint32_t countModules(ClusterWorkspace& work, View<const Digis> digis, std::uint32_t modules) {
  const std::size_t runs = findRuns(work, digis);
  const std::uint32_t* starts = work.runStarts.data();
  const std::uint16_t* moduleInd = digis.moduleInd().data();
  // Words that are no pixels count as one more module, after the last.
  const auto moduleOfRun = [&](std::size_t run) { return std::min<std::uint32_t>(moduleInd[starts[run]], modules); };

  // `next` is moduleRunStart from its second entry on. While the runs are placed, next[m] moves from the start of
  // module m to its end, which is the start of module m + 1.
  std::uint32_t* pixels = work.pixelsInModule.reserve(modules + 1);
  std::uint32_t* moduleRunStart = work.moduleRunStart.reserve(modules + 2);
  std::uint32_t* next = moduleRunStart + 1;
  std::fill_n(pixels, modules + 1, 0);
  std::fill_n(moduleRunStart, modules + 2, 0);
  for (std::size_t run = 0; run < runs; ++run) {
    const std::uint32_t module = moduleOfRun(run);
    pixels[module] += starts[run + 1] - starts[run];
    ++next[module];
  }

  std::uint32_t runsBefore = 0;
#pragma GCC unroll 4
  for (std::uint32_t module = 0; module < modules + 1; ++module) {
    const std::uint32_t runsInModule = next[module];
    next[module] = runsBefore;
    runsBefore += runsInModule;
  }

  DigiRun* sorted = work.runs.reserve(runs);
  for (std::size_t run = 0; run < runs; ++run) {
    const std::uint32_t module = moduleOfRun(run);
    const std::uint32_t place = next[module];
    next[module] = place + 1;
    sorted[place] = {starts[run], starts[run + 1] - starts[run]};
  }
  return modules - std::count(pixels, pixels + modules, 0);
}

/// Copies a chunk's pixels into the workspace, module by module: their pdigi into work.unsorted, their rows into
/// work.unsortedDigis, and their modules' tags into work.keys. It copies whole vectors, and the next run overwrites
/// whatever was copied past the end of a run.
HWY_NOINLINE inline void gatherPixels(ClusterWorkspace& work, const Chunk& chunk, View<const Digis> digis) {
  Key* tags = work.keys.reserve(chunk.pixels);
  std::uint32_t* rows = work.unsortedDigis.reserve(chunk.pixels);
  std::uint32_t* packed = work.unsorted.reserve(chunk.pixels);
  const std::uint32_t* pdigi = digis.pdigi().data();
  const std::uint32_t firstModule = chunk.firstModule;
  const std::uint32_t* moduleRunStart = work.moduleRunStart.data();
  const std::span<const DigiRun> runs(work.runs.data() + moduleRunStart[firstModule],
                                      work.runs.data() + moduleRunStart[chunk.endModule]);
  std::size_t count = 0;
  for (const DigiRun run : runs) {
    const auto tag = Set(ints, static_cast<Key>(digis.moduleInd(run.first) - firstModule) * moduleStep);
    for (std::uint32_t i = 0; i < run.count; i += Lanes(words)) {
      StoreU(LoadU(words, pdigi + run.first + i), words, packed + count + i);
      StoreU(Add(Iota(words, 0), Set(words, run.first + i)), words, rows + count + i);
      StoreU(tag, ints, tags + count + i);
    }
    count += run.count;
  }
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
