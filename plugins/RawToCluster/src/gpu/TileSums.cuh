// Step 3 of a tile: sums each cluster, applies the charge cut, and stores the clusters that pass.
//
// It takes the pixels' roots. It gives the tile's clusters, each module's clusInModule, and each digi's `clus`. First
// a thread takes a pixel, and puts it on a list that begins at its root. Then a thread takes a cluster, and walks that
// list. Last, a thread takes a pixel again, and marks its digi.
//
//     pixel:   0 1 2 3 4
//     root:    0 0 2 0 2        lists:  0 -> 3 -> 1    and    2 -> 4
#pragma once

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "../ClusterSums.h"
#include "Block.cuh"
#include "Tile.cuh"

namespace pixreco::gpuClustering {

template <class Sum>
class TileSums {
 public:
  /// The roots must be in the tile's spare array 2. `distinct` says that no pixel occurs twice.
  __device__ TileSums(const Tile& tile, const std::uint32_t* roots, bool distinct)
      : tile_(tile),
        roots_(roots),
        distinct_(distinct),
        rootOfCluster_(tile.spare[0]),
        next_(tile.spare[1]),
        numbers_(reinterpret_cast<std::int32_t*>(tile.spare[1])),
        keptBefore_(tile.spare[3]) {}

  /// Returns the number of clusters that it has stored, and adds those that fail the cut to `rejected`.
  __device__ __forceinline__ std::uint32_t run(View<Clusters> output, std::uint32_t* rejected) const {
    const std::uint32_t clusters = listPixels();
    const std::uint32_t kept = sumAndCut(clusters, output, rejected);
    markDigis();
    return kept;
  }

 private:
  static constexpr std::uint32_t endOfList = 0xFFFF'FFFF;

  /// Returns the number of clusters. The order within a list depends on timing, but the integer sums do not.
  __device__ __forceinline__ std::uint32_t listPixels() const {
    const auto isRoot = [&](std::uint32_t i) { return roots_[i] == i; };
    const std::uint32_t clusters =
        numberInBlock<tileThreads>(tile_.size, isRoot, [&](std::uint32_t root, std::uint32_t cluster) {
          rootOfCluster_[cluster] = root;
          next_[root] = endOfList;
        });
    tile_.forEachPixel([&](std::uint32_t i) {
      if (!isRoot(i)) next_[i] = atomicExch(next_ + roots_[i], i);
    });
    __syncthreads();
    return clusters;
  }

  /// A removed pixel is a tree of its own, but it is no cluster.
  __device__ bool takesPart(std::uint32_t root, std::uint32_t module) const {
    if (tile_.isRemoved(root)) return false;
    return distinct_ || tile_.pixelsOf(module).pixelStatus(root);
  }

  __device__ bool hasSeed(std::uint32_t root, std::uint32_t module) const {
    const std::int32_t threshold = tile_.settings.rules.thresholdsOf(module).seed;
    if (threshold == 0) return true;
    for (std::uint32_t i = root; i != endOfList; i = next_[i]) {
      if (tile_.charges[i] >= threshold) return true;
    }
    return false;
  }

  /// Returns the number of clusters that pass the cut. Threads past the last cluster stay in the loop for its barriers.
  __device__ __forceinline__ std::uint32_t sumAndCut(std::uint32_t clusters, View<Clusters> output,
                                                     std::uint32_t* rejected) const {
    gpu::detail::RunningSum<tileThreads> keptSoFar;
    for (std::uint32_t first = 0; first < clusters; first += tileThreads) {
      const std::uint32_t cluster = first + threadIdx.x;
      const bool hasCluster = cluster < clusters;
      const std::uint32_t root = hasCluster ? rootOfCluster_[cluster] : endOfList;
      const std::uint32_t module = hasCluster ? tile_.moduleOf(root) : 0;
      const std::int64_t leastCharge = tile_.settings.leastCharge(module);
      ClusterSums<Sum> sums;
      for (std::uint32_t i = root; i != endOfList; i = next_[i]) sums.add(tile_.keys[i], tile_.charges[i]);

      const bool isCluster = hasCluster && takesPart(root, module) && hasSeed(root, module);
      const bool kept = isCluster && clusterChargeCut(sums.charge, leastCharge);
      const std::uint32_t row = keptSoFar.add(kept ? 1 : 0);
      if (hasCluster) keptBefore_[root] = row;
      const std::uint32_t rejectedNow = __syncthreads_count(isCluster && !kept);
      if (threadIdx.x == 0 && rejectedNow > 0) atomicAdd(rejected, rejectedNow);
      if (!hasCluster) continue;

      // A module's first pixel is always a root, so it knows how many clusters the earlier modules have kept.
      const std::uint32_t moduleBegin = tile_.moduleBegins[root];
      const std::uint32_t number = row - keptBefore_[moduleBegin];
      numbers_[root] = kept ? static_cast<std::int32_t>(number) : invalidClusterId;
      if (kept) output.set(row, sums.row(module));
      const bool isLastOfModule =
          cluster + 1 == clusters || tile_.moduleBegins[rootOfCluster_[cluster + 1]] != moduleBegin;
      if (isLastOfModule) tile_.event.clusInModule[module] = kept ? number + 1 : number;
    }
    __syncthreads();
    return keptSoFar.total();
  }

  __device__ __forceinline__ void markDigis() const {
    tile_.forEachPixel([&](std::uint32_t i) {
      const std::uint32_t row = tile_.digis[i];
      const std::int32_t number = numbers_[roots_[i]];
      tile_.event.digis.clus(row) = number;
      if (number == invalidClusterId) tile_.event.digis.moduleInd(row) = invalidModuleId;
    });
  }

  const Tile& tile_;
  const std::uint32_t* roots_;
  bool distinct_;
  std::uint32_t* rootOfCluster_;
  std::uint32_t* next_;        // For each pixel: the next one on its list.
  std::int32_t* numbers_;      // For each root: its cluster's `clus`. It replaces next_ once the list has been walked.
  std::uint32_t* keptBefore_;  // For each root: the kept clusters before it in the tile.
};

}  // namespace pixreco::gpuClustering
