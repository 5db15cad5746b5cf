// Step 1 of a tile: sorts each module's pixels by column and then by row.
//
// It takes the tile's part of digiIndex, and gives its keys, digis, charges and moduleBegins. A module is cut into as
// many buckets of equal area as it has pixels. A counting sort puts the pixels into the buckets, and then each pixel
// finds its rank among the few others of its bucket. A thread takes a pixel.
//
//     keys:       52  7 90 51        4 buckets, each 25 keys wide
//     bucketed:  | 7 |  | 52 51 | 90 |
//     ranked:      7      51 52   90
#pragma once

#include <cuda/std/utility>

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "Block.cuh"
#include "Tile.cuh"

namespace pixreco::gpuClustering {

class TileSort {
 public:
  __device__ explicit TileSort(const Tile& tile)
      : tile_(tile),
        buckets_(tile.spare[0]),
        places_(tile.spare[1]),
        bucketStart_(tile.spare[2]),
        items_(tile.spare[3]) {}

  /// Returns whether all pixels are distinct.
  __device__ __forceinline__ bool run() const {
    loadPixels();
    const bool crowded = countIntoBuckets();
    fillBuckets();
    rankInBuckets(crowded);
    if (crowded) sortByNetwork();
    return !hasDuplicates();
  }

 private:
  /// Ranking takes quadratic time, so a tile with a bucket this full is sorted in another way.
  static constexpr std::uint32_t crowd = 512;

  struct LoadedPixel {
    Key key;
    std::uint32_t moduleBegin;
    std::uint32_t bucket;
  };

  __device__ LoadedPixel load(std::uint32_t i) const {
    const std::uint32_t row = tile_.event.digiIndex[tile_.first + i];
    const std::uint32_t module = tile_.event.digis.moduleInd(row);
    const PackedDigi digi{tile_.event.digis.pdigi(row)};
    const ModuleShape shape = tile_.settings.shapes[module];
    const std::uint32_t begin = tile_.firstPixelOf(module);
    const std::uint32_t pixels = tile_.firstPixelOf(module + 1) - begin;

    // The fast division is not exact. That is harmless, because a later cell still never gets an earlier bucket.
    const std::uint32_t cell = digi.column() * shape.rows + digi.row();
    const float bucketsPerCell = __fdividef(pixels, shape.rows * shape.columns);
    const std::uint32_t bucket = min(static_cast<std::uint32_t>(cell * bucketsPerCell), pixels - 1);
    return {keyOf(digi), begin, begin + bucket};
  }

  /// Each read in load() waits for the one before, so a thread has several pixels on their way at once.
  __device__ __forceinline__ void loadPixels() const {
    constexpr std::uint32_t atOnce = 4;
    for (std::uint32_t first = threadIdx.x; first < tile_.size; first += atOnce * tileThreads) {
      LoadedPixel pixels[atOnce];
#pragma unroll
      for (std::uint32_t k = 0; k < atOnce; ++k) pixels[k] = load(min(first + k * tileThreads, tile_.size - 1));
#pragma unroll
      for (std::uint32_t k = 0; k < atOnce; ++k) {
        const std::uint32_t i = first + k * tileThreads;
        if (i >= tile_.size) break;
        tile_.keys[i] = pixels[k].key;
        tile_.moduleBegins[i] = pixels[k].moduleBegin;
        buckets_[i] = pixels[k].bucket;
        bucketStart_[i] = 0;
      }
    }
    __syncthreads();
  }

  /// Gives each pixel a place in its bucket, and each bucket its start. Returns whether any bucket is crowded.
  __device__ __forceinline__ bool countIntoBuckets() const {
    std::uint32_t highestPlace = 0;
    tile_.forEachPixel([&](std::uint32_t i) {
      const std::uint32_t place = atomicAdd(bucketStart_ + buckets_[i], 1);
      places_[i] = place;
      highestPlace = max(highestPlace, place);
    });
    const bool crowded = __syncthreads_or(highestPlace >= crowd);
    gpu::detail::blockScan<tileThreads>(
        tile_.size, [&](std::uint32_t bucket) { return bucketStart_[bucket]; },
        [&](std::uint32_t bucket, std::uint32_t before) { bucketStart_[bucket] = before; });
    return crowded;
  }

  /// An item is a key with the pixel's place in its bucket in the lowest bits, so that no two items are equal.
  __device__ __forceinline__ void fillBuckets() const {
    tile_.forEachPixel([&](std::uint32_t i) {
      const std::uint32_t placeInBucket = places_[i];
      const std::uint32_t placeInTile = bucketStart_[buckets_[i]] + placeInBucket;
      items_[placeInTile] = static_cast<std::uint32_t>(tile_.keys[i]) * crowd + placeInBucket % crowd;
      places_[i] = placeInTile;
    });
    __syncthreads();
  }

  /// A pixel's sorted place is the start of its bucket plus the number of smaller items in the bucket.
  __device__ std::uint32_t sortedPlaceOf(std::uint32_t bucket, std::uint32_t item) const {
    const std::uint32_t begin = bucketStart_[bucket];
    const std::uint32_t end = bucket + 1 < tile_.size ? bucketStart_[bucket + 1] : tile_.size;
    std::uint32_t place = begin;
    // Taking two items in each round halves the cost of the loop itself.
#pragma unroll 1
    for (std::uint32_t j = begin; j < end; j += 2) {
      const std::uint32_t second = j + 1 < end ? items_[j + 1] : item;
      if (items_[j] < item) ++place;
      if (second < item) ++place;
    }
    return place;
  }

  /// Moves each pixel to its sorted place. In a crowded tile, it keeps the place that it has in its bucket.
  __device__ __forceinline__ void rankInBuckets(bool crowded) const {
    tile_.forEachPixel([&](std::uint32_t i) {
      const std::uint32_t row = tile_.event.digiIndex[tile_.first + i];
      const std::uint16_t charge = tile_.event.digis.adc(row);
      const std::uint32_t item = items_[places_[i]];
      const std::uint32_t place = crowded ? places_[i] : sortedPlaceOf(buckets_[i], item);
      tile_.keys[place] = static_cast<Key>(item / crowd);
      tile_.digis[place] = row;
      tile_.charges[place] = charge;
    });
    __syncthreads();
  }

  /// The modules are in order already, so pixels of two different modules are never swapped.
  __device__ __forceinline__ void sortByNetwork() const {
    sortInBlock(tile_.size, [&](std::uint32_t i, std::uint32_t j) {
      if (tile_.moduleBegins[i] != tile_.moduleBegins[j] || tile_.keys[i] <= tile_.keys[j]) return;
      cuda::std::swap(tile_.keys[i], tile_.keys[j]);
      cuda::std::swap(tile_.digis[i], tile_.digis[j]);
      cuda::std::swap(tile_.charges[i], tile_.charges[j]);
    });
  }

  __device__ __forceinline__ bool hasDuplicates() const {
    bool found = false;
    tile_.forEachPixel([&](std::uint32_t i) {
      if (i > tile_.moduleBegins[i] && tile_.keys[i - 1] == tile_.keys[i]) found = true;
    });
    return __syncthreads_or(found);
  }

  const Tile& tile_;
  std::uint32_t* buckets_;      // For each unsorted pixel.
  std::uint32_t* places_;       // For each unsorted pixel: first in its bucket, and then in items_.
  std::uint32_t* bucketStart_;  // For each bucket: first its number of pixels, and then its start in items_.
  std::uint32_t* items_;
};

}  // namespace pixreco::gpuClustering
