// A tile is the pixels of some consecutive modules, and one block clusters it in three steps:
//
//     TileSort.cuh   sorts each module's pixels by column and row
//     TileLink.cuh   joins the pixels that touch
//     TileSums.cuh   sums, cuts and stores the clusters
//
// A job with ClusterRules has one more step after the first, in TileThreshold.cuh.
//
// The threads share out the pixels and not the modules, which keeps them all busy however small the modules are.
// Barriers part the work, and between two barriers no thread reads what another writes.
#pragma once

#include <pixreco/DataFormats/Digis.h>

#include "../Settings.h"
#include "../SortedPixels.h"

namespace pixreco::gpuClustering {

constexpr std::uint32_t tileThreads = 256;

/// The key of a pixel that TileThreshold has removed. Its column is far beyond that of any pixel.
constexpr Key removedKey = keyColumnBits;

/// A tile's arrays, each with an entry for each pixel. They are in shared memory, unless a module is too large for it.
///
///     | keys | digis | spare 0 | spare 1 | spare 2 | spare 3 | charges, moduleBegins |
struct TileMemory {
  static constexpr std::uint32_t wordsPerPixel = 7;

  __device__ TileMemory(std::uint32_t* words, std::size_t capacity)
      : keys(reinterpret_cast<Key*>(words)),
        digis(words + capacity),
        spare{words + 2 * capacity, words + 3 * capacity, words + 4 * capacity, words + 5 * capacity},
        charges(reinterpret_cast<std::uint16_t*>(words + 6 * capacity)),
        moduleBegins(charges + capacity) {}

  Key* keys;
  std::uint32_t* digis;     ///< The pixel's row in the digi table.
  std::uint32_t* spare[4];  ///< Each step gives these arrays names of its own.
  std::uint16_t* charges;
  /// The first pixel of the pixel's module. 16 bits are enough, because a large module has a tile to itself.
  std::uint16_t* moduleBegins;
};

/// The event that a tile belongs to.
struct TileEvent {
  View<Digis> digis;
  const std::uint32_t* digiIndex;    ///< The digi rows, module by module.
  const std::uint32_t* moduleStart;  ///< Where each module begins in digiIndex.
  std::uint32_t* clusInModule;
};

/// Within a tile, pixels are numbered from 0.
struct Tile : TileMemory {
  /// Calls body(i) for this thread's share of the pixels.
  template <class Body>
  __device__ __forceinline__ void forEachPixel(Body body) const {
#pragma unroll 1  // There are too few rounds to gain from unrolling.
    for (std::uint32_t i = threadIdx.x; i < size; i += tileThreads) body(i);
  }

  __device__ std::uint32_t firstPixelOf(std::uint32_t module) const { return event.moduleStart[module] - first; }

  // These two need the sorted pixels.
  __device__ std::uint32_t moduleOf(std::uint32_t pixel) const { return event.digis.moduleInd(digis[pixel]); }
  __device__ SortedPixels pixelsOf(std::uint32_t module) const {
    return {keys, firstPixelOf(module), firstPixelOf(module + 1), settings.removeDuplicates};
  }

  __device__ bool isRemoved(std::uint32_t pixel) const {
    return !settings.rules.areDefault() && keys[pixel] == removedKey;
  }

  const detail::ClusterSettings& settings;
  const TileEvent& event;
  std::uint32_t first;  ///< Where the tile begins in the event's digiIndex.
  std::uint32_t size;
};

}  // namespace pixreco::gpuClustering
