// Step 2 of a tile: joins the pixels that touch.
//
// It takes the sorted keys, and gives each pixel its root, which is the first pixel of its cluster. A thread takes a
// pixel. Each pixel first takes an earlier neighbour as its parent, which makes trees. Then two steps alternate until
// nothing changes: every pixel follows its parents to the root, and where two trees touch, the later root is hooked
// onto the earlier one.
//
//     pixels:  0 . 3        parents:      0 1 0 2       two trees, but pixel 2 also touches pixel 1
//              . 2 .        roots:        0 1 0 0
//              1 . .        after a hook: 0 0 0 0
#pragma once

#include "../Morphing.h"
#include "Tile.cuh"

namespace pixreco::gpuClustering {

class TileLinks {
 public:
  /// `distinct` says that no pixel occurs twice.
  __device__ TileLinks(const Tile& tile, bool distinct)
      : tile_(tile), distinct_(distinct), parents_(tile.spare[0]), partners_(tile.spare[1]), roots_(tile.spare[2]) {}

  /// Returns the roots, which are in the tile's spare array 2.
  __device__ __forceinline__ const std::uint32_t* findClus() const {
    linkToNeighbours();
    bool changed = true;
    while (changed) {
      followParents();
      changed = tile_.settings.rules.hasDistance() ? hookWithinDistance() : hookPartners();
      if (!changed && tile_.settings.morphing != nullptr) changed = hookOverBridges();
    }
    return roots_;
  }

 private:
  /// Does for distinct pixels what SortedPixels::linksOf does. The neighbours are seldom more than a few places back,
  /// so it steps back 16 places at a time, and then halves the step.
  __device__ Links linksOfDistinct(std::uint32_t i) const {
    constexpr std::uint32_t longStep = 16;
    const Key* keys = tile_.keys;
    const Key key = keys[i];
    const Key lower = key - columnStep - 1;
    const Key higher = lower + 2;
    const std::uint32_t moduleBegin = tile_.moduleBegins[i];

    std::uint32_t first = i;  // This becomes the first pixel that is not before `lower`.
    const auto canStepBack = [&](std::uint32_t step) {
      return first >= moduleBegin + step && keys[first - step] >= lower;
    };
    while (canStepBack(longStep)) first -= longStep;
#pragma unroll
    for (std::uint32_t step = longStep / 2; step > 0; step /= 2) {
      if (canStepBack(step)) first -= step;
    }

    const bool hasUp = i > moduleBegin && keys[i - 1] == key - 1;
    const std::uint32_t upOrOwn = hasUp ? i - 1 : i;
    const Key found = keys[first];
    if (found > higher) return {upOrOwn, i};
    if (found == higher) return {first, upOrOwn};
    const bool hasGapAtLevel = found == lower && keys[first + 1] == higher;
    return {first, hasGapAtLevel ? first + 1 : i};
  }

  /// With a distance, a pixel may need any number of links. They are not stored, but found anew in each round.
  template <class Join>
  __device__ void forEachLinkWithinDistance(std::uint32_t i, Join join) const {
    const detail::ClusterRules& rules = tile_.settings.rules;
    const SortedPixels pixels{tile_.keys, tile_.moduleBegins[i], i + 1, /*removeDuplicates=*/false};
    if (!tile_.isRemoved(i)) pixels.forEachLinkWithin(rules.rowDistance, rules.columnDistance, i, join);
  }

  __device__ Links linksOf(std::uint32_t i) const {
    if (tile_.isRemoved(i)) return {i, i};
    if (tile_.settings.rules.hasDistance()) {
      std::uint32_t earliest = i;
      forEachLinkWithinDistance(i, [&](std::uint32_t j) { earliest = min(earliest, j); });
      return {earliest, i};
    }
    return distinct_ ? linksOfDistinct(i) : tile_.pixelsOf(tile_.moduleOf(i)).linksOf(i);
  }

  __device__ __forceinline__ void linkToNeighbours() const {
    tile_.forEachPixel([&](std::uint32_t i) {
      const Links links = linksOf(i);
      parents_[i] = links.parent;
      roots_[i] = links.parent;
      partners_[i] = links.partner;
    });
    __syncthreads();
  }

  __device__ __forceinline__ void followParents() const {
    tile_.forEachPixel([&](std::uint32_t i) {
      std::uint32_t root = roots_[i];
      while (parents_[root] != root) root = parents_[root];
      roots_[i] = root;
    });
    __syncthreads();
  }

  /// Returns whether the two pixels were in different trees. If several threads hook one root, the earliest parent
  /// wins, and the others try again in the next round.
  __device__ bool hook(std::uint32_t i, std::uint32_t j) const {
    if (roots_[i] == roots_[j]) return false;
    atomicMin(parents_ + max(roots_[i], roots_[j]), min(roots_[i], roots_[j]));
    return true;
  }

  /// Returns whether any thread has hooked a tree.
  __device__ __forceinline__ bool hookPartners() const {
    bool hooked = false;
    tile_.forEachPixel([&](std::uint32_t i) {
      if (partners_[i] != i) hooked |= hook(i, partners_[i]);
    });
    return __syncthreads_or(hooked);
  }

  /// Returns whether any thread has hooked a tree.
  __device__ __forceinline__ bool hookWithinDistance() const {
    bool hooked = false;
    tile_.forEachPixel(
        [&](std::uint32_t i) { forEachLinkWithinDistance(i, [&](std::uint32_t j) { hooked |= hook(i, j); }); });
    return __syncthreads_or(hooked);
  }

  /// Whether an earlier pixel of another cluster is within the reach of a hop. It spares most pixels the search for
  /// bridges.
  __device__ bool hasForeignNear(std::uint32_t i) const {
    const Key corner = tile_.keys[i] - morphingReach * (columnStep + 1);
    for (std::uint32_t after = i; after > tile_.moduleBegins[i]; --after) {
      const std::uint32_t j = after - 1;
      if (tile_.keys[j] < corner) return false;
      if (rowOf(tile_.keys[j] - corner) <= 2 * morphingReach && roots_[j] != roots_[i]) return true;
    }
    return false;
  }

  /// Returns whether any thread has hooked a tree.
  __device__ __forceinline__ bool hookOverBridges() const {
    bool hooked = false;
    tile_.forEachPixel([&](std::uint32_t i) {
      const std::uint32_t module = tile_.moduleOf(i);
      if (tile_.settings.morphing[module] == 0 || tile_.isRemoved(i)) return;
      // Looking back over many copies of a pixel would take quadratic time, so only distinct pixels get this test.
      if (distinct_ && !hasForeignNear(i)) return;
      const auto isForeign = [&](std::uint32_t j) { return roots_[j] != roots_[i]; };
      const auto join = [&](std::uint32_t j) { hooked |= hook(i, j); };
      forEachBridged(tile_.pixelsOf(module), i, tile_.settings.shapes[module], isForeign, join);
    });
    return __syncthreads_or(hooked);
  }

  const Tile& tile_;
  bool distinct_;
  std::uint32_t* parents_;
  std::uint32_t* partners_;
  std::uint32_t* roots_;
};

}  // namespace pixreco::gpuClustering
