// What the three kernels of the GPU's search hand to each other. Hits are named by their place in the sorted order,
// counted over the whole batch.
#pragma once

#include "../DoubletCuts.h"
#include "../Search.h"

namespace pixreco::detail::tracking {

/// Where a sorted hit comes from.
struct alignas(8) HitOrigin {
  std::uint32_t row;
  std::uint16_t event;
  std::uint16_t layer;
};

/// The hits by event, by layer and by bin of azimuth.
struct DeviceSortedHits {
  /// Each layer of each event has an entry for each bin, and one for the end.
  static constexpr std::uint32_t entriesPerLayer = binsPerLayer + 1;

  SearchHit* hits;
  HitOrigin* origins;
  std::uint32_t* binStart;
  std::uint32_t layerCount;

  PIXRECO_INLINE std::uint32_t* binsOf(std::uint32_t event, std::uint32_t layer) const {
    return binStart + (std::size_t{event} * layerCount + layer) * entriesPerLayer;
  }
};

/// The first half of a SearchHit, read with one instruction.
__device__ inline SideView sideView(const SearchHit& hit) {
  const float2 zAndR = reinterpret_cast<const float2&>(hit);
  return {zAndR.x, zAndR.y};
}

struct alignas(8) Doublet {
  std::uint32_t inner;
  std::uint32_t outer;
};

/// The doublets that begin at a hit lie side by side.
struct alignas(16) DoubletsOfHit {
  std::uint32_t first;
  std::uint32_t end;
  float looseKink;            ///< Of the hit's layer.
  std::uint32_t padding = 0;  ///< With it the struct is stored by one instruction.
};

struct DeviceDoublets {
  Temporary<Doublet> all;
  SideView* outerHits;  ///< A copy for each doublet that can continue another, so that those lie side by side.
  DoubletsOfHit* ofHit;
};

DeviceSortedHits sortHits(DeviceWorkspace& work, HitRows hits, const Cuts& cuts);
DeviceDoublets findDoublets(DeviceWorkspace& work, HitRows hits, const DeviceSortedHits& sorted, const Cuts& cuts);

}  // namespace pixreco::detail::tracking
