// The working memory of the CPU's clustering, through which its stages pass their results on.
#pragma once

#include "../ClusterSums.h"
#include "Clusterizer.h"
#include "ScratchBuffer.h"

namespace pixreco::detail {

/// Adjacent rows of the digi table that belong to one module.
struct DigiRun {
  std::uint32_t first;
  std::uint32_t count;
};

/// Consecutive modules that are clustered together. A chunk is large enough for long loops, and small enough to stay
/// in the cache. A module's tag is its number within the chunk.
struct Chunk {
  /// A key has 7 bits for the tag, and the highest values are left for the padding after the keys.
  static constexpr std::uint32_t maxModules = 126;
  static constexpr std::uint32_t usualPixels = 768;

  std::uint32_t firstModule;
  std::uint32_t endModule;
  std::uint32_t pixels;
};

/// Four numbers that one instruction works on.
using Quad = std::int32_t __attribute__((vector_size(16)));

/// The four edges of a cluster, in a form that one instruction updates. Both members have these lanes:
///
///     | first row | last row | first column | last column, with the module's tag |
///
/// In `extent`, the two firsts have their bits inverted. All four lanes are then maxima over the pixels.
struct PackedEdges {
  Quad extent;
  Quad charges;
};

/// A cluster's two totals, which one addition updates together:  | number of pixels 63-32 | charge 31-0 |
using ChargeAndSize = std::uint64_t;
constexpr ChargeAndSize onePixel = ChargeAndSize{1} << 32;

struct ClusterWorkspace {
  ScratchBuffer<std::uint64_t> flags;

  // For the whole event. countModules fills these.
  ScratchBuffer<std::uint32_t> pixelsInModule;
  ScratchBuffer<std::uint32_t> runStarts;       ///< The first row of each run, in the order of the digis.
  ScratchBuffer<DigiRun> runs;                  ///< The runs, module by module.
  ScratchBuffer<std::uint32_t> moduleRunStart;  ///< Where each module begins in `runs`.

  // For each pixel of a chunk, in sorted order.
  ScratchBuffer<gpuClustering::Key> keys;
  ScratchBuffer<std::uint32_t> digis;    ///< The pixel's row in the digi table.
  ScratchBuffer<std::uint32_t> parents;  ///< Its parent in its cluster's tree, and later its cluster's label.
  ScratchBuffer<std::uint32_t> partners;

  // For each pixel of a chunk. Only the sort uses these.
  ScratchBuffer<std::uint32_t> unsortedDigis;
  ScratchBuffer<std::uint32_t> unsorted;
  ScratchBuffer<std::uint32_t> sorted;
  ScratchBuffer<std::uint64_t> wide;

  // For each cluster of a chunk, by label.
  ScratchBuffer<PackedEdges> edges;
  ScratchBuffer<ChargeAndSize> totals;
  ScratchBuffer<gpuClustering::ClusterSums<std::int64_t>> largeSums;
  ScratchBuffer<std::int32_t> numbers;  ///< The cluster's number in its module, or invalidClusterId if it is cut.
};

}  // namespace pixreco::detail
