// One block clusters a tile: the pixels of some consecutive modules. A thread for each pixel keeps all threads busy
// however small the modules are, as in traccc's partitions. The steps are parted by barriers, and none reads what
// another thread writes in the same step.
#pragma once

#include <cuda/std/utility>

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "../ClusterSums.h"
#include "../Morphing.h"
#include "../Settings.h"

namespace pixreco::gpuClustering {

constexpr std::uint32_t tileThreads = 256;

/// A tile's arrays, with an entry for each pixel: in shared memory, or in global memory for an outsize module.
struct TileMemory {
  static constexpr std::uint32_t wordsPerPixel = 7;

  __device__ TileMemory(std::uint32_t* words, std::size_t capacity)
      : keys(reinterpret_cast<Key*>(words)),
        digis(words + capacity),
        spare{words + 2 * capacity, words + 3 * capacity, words + 4 * capacity, words + 5 * capacity},
        charges(reinterpret_cast<std::uint16_t*>(words + 6 * capacity)),
        moduleBegins(charges + capacity) {}

  Key* keys;
  std::uint32_t* digis;
  std::uint32_t* spare[4];  ///< each step gives them names of its own
  std::uint16_t* charges;
  std::uint16_t* moduleBegins;  ///< where the pixel's module begins; an outsize module has a tile to itself
};

/// The event that a tile belongs to.
struct TileEvent {
  View<Digis> digis;
  const std::uint32_t* digiIndex;
  const std::uint32_t* moduleStart;  ///< in digiIndex
  std::uint32_t* clusInModule;
};

template <class Sum>
class Tile {
 public:
  __device__ Tile(const detail::ClusterSettings& settings, const TileEvent& event, std::uint32_t first,
                  std::uint32_t size, TileMemory memory)
      : settings_(settings), event_(event), first_(first), size_(size), at_(memory) {}

  /// Returns the number of clusters that it has stored.
  __device__ std::uint32_t run(View<Clusters> clusters) const {
    const bool distinct = sort();
    std::uint32_t* roots = at_.spare[2];
    findClus(roots, distinct);
    return sumAndCut(roots, distinct, clusters);
  }

 private:
  static constexpr std::uint32_t none = 0xFFFF'FFFF;

  template <class Body>
  __device__ void forEachPixel(Body body) const {
#pragma unroll 1  // there are too few rounds to repay it
    for (std::uint32_t i = threadIdx.x; i < size_; i += tileThreads) body(i);
  }

  __device__ std::uint32_t startOf(std::uint32_t module) const { return event_.moduleStart[module] - first_; }

  __device__ std::uint32_t moduleOf(std::uint32_t pixel) const { return event_.digis.moduleInd(at_.digis[pixel]); }

  __device__ SortedPixels pixelsOf(std::uint32_t module) const {
    return {at_.keys, startOf(module), startOf(module + 1), settings_.removeDuplicates};
  }

  struct Loaded {
    Key key;
    std::uint32_t moduleBegin, bucket;
  };

  __device__ Loaded load(std::uint32_t i) const {
    const std::uint32_t row = event_.digiIndex[first_ + i], module = event_.digis.moduleInd(row);
    const PackedDigi digi{event_.digis.pdigi(row)};
    const ModuleShape shape = settings_.shapes[module];
    const std::uint32_t start = startOf(module), pixels = startOf(module + 1) - start;
    const float share = (digi.column() * shape.rows + digi.row()) * __fdividef(pixels, shape.rows * shape.columns);
    return {keyOf(digi), start, start + min(static_cast<std::uint32_t>(share), pixels - 1)};
  }

  /// Cuts each module into as many buckets as it has pixels, counts the pixels into them, and ranks each among the
  /// few of its bucket. Returns whether all pixels are distinct.
  __device__ bool sort() const {
    constexpr std::uint32_t crowd = 512;  // ranking is quadratic, and duplicates can fill a bucket without limit
    std::uint32_t *buckets = at_.spare[0], *places = at_.spare[1], *bucketStart = at_.spare[2];
    std::uint32_t* bucketed = at_.spare[3];  // key * crowd + place in the bucket, so that no two are equal

    // Each load here waits for the one before, so a thread has several pixels on their way at once.
    constexpr std::uint32_t atOnce = 4;
    for (std::uint32_t base = threadIdx.x; base < size_; base += atOnce * tileThreads) {
      Loaded pixels[atOnce];
#pragma unroll
      for (std::uint32_t k = 0; k < atOnce; ++k) pixels[k] = load(min(base + k * tileThreads, size_ - 1));
#pragma unroll
      for (std::uint32_t k = 0, i = base; k < atOnce && i < size_; ++k, i += tileThreads) {
        at_.keys[i] = pixels[k].key;
        at_.moduleBegins[i] = pixels[k].moduleBegin;
        buckets[i] = pixels[k].bucket;
        bucketStart[i] = 0;
      }
    }
    __syncthreads();
    bool crowded = false;
    forEachPixel([&](std::uint32_t i) { crowded |= (places[i] = atomicAdd(bucketStart + buckets[i], 1)) >= crowd; });
    crowded = __syncthreads_or(crowded);
    gpu::detail::blockScan<tileThreads>(
        size_, [&](std::uint32_t i) { return bucketStart[i]; },
        [&](std::uint32_t i, std::uint32_t before) { bucketStart[i] = before; });
    forEachPixel([&](std::uint32_t i) {
      const std::uint32_t place = places[i];
      bucketed[places[i] = bucketStart[buckets[i]] + place] =
          static_cast<std::uint32_t>(at_.keys[i]) * crowd + place % crowd;
    });
    __syncthreads();

    forEachPixel([&](std::uint32_t i) {
      const std::uint32_t row = event_.digiIndex[first_ + i], own = places[i], bucket = buckets[i];
      const std::uint16_t charge = event_.digis.adc(row);
      const std::uint32_t item = bucketed[own];
      std::uint32_t place = own;
      if (!crowded) {
        const std::uint32_t begin = bucketStart[bucket], end = bucket + 1 < size_ ? bucketStart[bucket + 1] : size_;
        place = begin;
#pragma unroll 1
        for (std::uint32_t j = begin; j < end; j += 2)
          place += (bucketed[j] < item) + (bucketed[j + 1 < end ? j + 1 : own] < item);
      }
      at_.keys[place] = static_cast<Key>(item / crowd);
      at_.digis[place] = row;
      at_.charges[place] = charge;
    });
    __syncthreads();
    if (crowded) sortByNetwork();

    bool repeats = false;
    forEachPixel([&](std::uint32_t i) { repeats |= i > at_.moduleBegins[i] && at_.keys[i - 1] == at_.keys[i]; });
    return !__syncthreads_or(repeats);
  }

  /// Batcher's bitonic sort, in the form whose comparisons all go one way, which works for any length.
  __device__ void sortByNetwork() const {
    for (std::uint32_t half = 1; half < size_; half *= 2) {
      for (std::uint32_t distance = half; distance > 0; distance /= 2) {
        forEachPixel([&](std::uint32_t i) {
          const std::uint32_t j = i ^ (distance == half ? 2 * half - 1 : distance);
          if (j < i || j >= size_ || at_.moduleBegins[i] != at_.moduleBegins[j] || at_.keys[i] <= at_.keys[j]) return;
          cuda::std::swap(at_.keys[i], at_.keys[j]);
          cuda::std::swap(at_.digis[i], at_.digis[j]);
          cuda::std::swap(at_.charges[i], at_.charges[j]);
        });
        __syncthreads();
      }
    }
  }

  /// SortedPixels::linksOf for distinct pixels, whose neighbours are seldom more than a few places back.
  __device__ Links linksOfDistinct(std::uint32_t i) const {
    const Key key = at_.keys[i], lower = key - columnStep - 1;
    const std::uint32_t begin = at_.moduleBegins[i];
    std::uint32_t first = i;  // becomes the first pixel that is not before `lower`
    const auto reaches = [&](std::uint32_t step) { return first >= begin + step && at_.keys[first - step] >= lower; };
    while (reaches(16)) first -= 16;
#pragma unroll
    for (std::uint32_t step = 8; step > 0; step /= 2) first -= reaches(step) ? step : 0;

    const std::uint32_t up = i > begin && at_.keys[i - 1] == key - 1 ? i - 1 : i;
    const Key step = at_.keys[first] - lower;
    if (step > 2) return {up, i};
    return {first, step == 2 ? up : step == 0 && at_.keys[first + 1] == lower + 2 ? first + 1 : i};
  }

  /// A cheap test that spares most pixels the search for bridges.
  __device__ bool hasForeignNear(const std::uint32_t* roots, std::uint32_t i) const {
    const Key corner = at_.keys[i] - morphingReach * (columnStep + 1);
    for (std::uint32_t j = i; j > at_.moduleBegins[i] && at_.keys[--j] >= corner;) {
      if (rowOf(at_.keys[j] - corner) <= 2 * morphingReach && roots[j] != roots[i]) return true;
    }
    return false;
  }

  /// Gives each pixel the first pixel of its cluster. Rounds of following parents alternate with rounds that hook the
  /// later of two touching trees onto the earlier.
  __device__ void findClus(std::uint32_t* roots, bool distinct) const {
    std::uint32_t *parents = at_.spare[0], *partners = at_.spare[1];
    forEachPixel([&](std::uint32_t i) {
      const Links links = distinct ? linksOfDistinct(i) : pixelsOf(moduleOf(i)).linksOf(i);
      roots[i] = parents[i] = links.parent;
      partners[i] = links.partner;
    });
    __syncthreads();

    bool hooked = false;
    const auto hook = [&](std::uint32_t i, std::uint32_t j) {
      if (roots[i] == roots[j]) return;
      atomicMin(parents + max(roots[i], roots[j]), min(roots[i], roots[j]));
      hooked = true;
    };
    do {
      forEachPixel([&](std::uint32_t i) {
        std::uint32_t root = roots[i];
        while (parents[root] != root) root = parents[root];
        roots[i] = root;
      });
      __syncthreads();
      hooked = false;
      forEachPixel([&](std::uint32_t i) {
        if (partners[i] != i) hook(i, partners[i]);
      });
      hooked = __syncthreads_or(hooked);
      if (hooked || settings_.morphing == nullptr) continue;

      forEachPixel([&](std::uint32_t i) {
        const std::uint32_t module = moduleOf(i);
        if (settings_.morphing[module] == 0 || (distinct && !hasForeignNear(roots, i))) return;
        forEachBridged(
            pixelsOf(module), i, settings_.shapes[module], [&](std::uint32_t j) { return roots[j] != roots[i]; },
            [&](std::uint32_t j) { hook(i, j); });
      });
      hooked = __syncthreads_or(hooked);
    } while (hooked);
  }

  /// Chains each cluster's pixels into a list for one thread to add up; then numbers the clusters that pass the cut.
  __device__ std::uint32_t sumAndCut(const std::uint32_t* roots, bool distinct, View<Clusters> output) const {
    std::uint32_t *firstPixels = at_.spare[0], *next = at_.spare[1];
    std::uint32_t* verdicts = at_.spare[3];  // for a root: twice the clusters kept before it, plus 1 if its own is

    forEachPixel([&](std::uint32_t i) { next[i] = none; });
    const std::uint32_t clusters = gpu::detail::blockScan<tileThreads>(
        size_, [&](std::uint32_t i) { return roots[i] == i; },
        [&](std::uint32_t i, std::uint32_t before) {
          if (roots[i] == i) firstPixels[before] = i;
        });
    forEachPixel([&](std::uint32_t i) {
      if (roots[i] != i) next[i] = atomicExch(next + roots[i], i);
    });
    __syncthreads();

    const auto numberOf = [&](std::uint32_t root) { return verdicts[root] / 2 - verdicts[at_.moduleBegins[root]] / 2; };
    gpu::detail::RunningSum<tileThreads> keptSoFar;
    for (std::uint32_t cluster = threadIdx.x; cluster - threadIdx.x < clusters; cluster += tileThreads) {
      const std::uint32_t root = cluster < clusters ? firstPixels[cluster] : none;
      const std::uint32_t module = root != none ? moduleOf(root) : 0;
      ClusterSums<Sum> sums;
      for (std::uint32_t i = root; i != none; i = next[i]) sums.add(at_.keys[i], at_.charges[i]);
      const bool kept = root != none && (distinct || pixelsOf(module).pixelStatus(root)) &&
                        clusterChargeCut(sums.charge, settings_.leastCharge(module));
      const std::uint32_t before = keptSoFar.add(kept);
      if (root != none) verdicts[root] = 2 * before + kept;
      __syncthreads();
      if (root == none) continue;
      const std::uint32_t begin = at_.moduleBegins[root], number = numberOf(root);
      if (kept) output.set(before, sums.row(module));
      if (cluster + 1 == clusters || at_.moduleBegins[firstPixels[cluster + 1]] != begin)
        event_.clusInModule[module] = number + kept;
    }

    forEachPixel([&](std::uint32_t i) {
      const bool kept = verdicts[roots[i]] % 2 != 0;
      event_.digis.clus(at_.digis[i]) = kept ? static_cast<std::int32_t>(numberOf(roots[i])) : invalidClusterId;
      if (!kept) event_.digis.moduleInd(at_.digis[i]) = invalidModuleId;
    });
    return keptSoFar.total();
  }

  const detail::ClusterSettings& settings_;
  const TileEvent& event_;
  std::uint32_t first_, size_;  // in digiIndex
  TileMemory at_;
};

}  // namespace pixreco::gpuClustering
