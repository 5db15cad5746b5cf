// What the stages of the host's search hand to each other. Hits are named by their place in the sorted order.
#pragma once

#include "../DoubletCuts.h"
#include "../Search.h"

namespace pixreco::detail::tracking {

/// The widest vector. Arrays that are read a vector at a time have this many spare items at their end.
constexpr std::uint32_t maxLanes = 16;

/// An array with such spare items.
template <class T>
T* paddedArray(HostWorkspace& work, std::size_t size) {
  const std::span<T> array = work.array<T>(size + maxLanes);
  // The spare items are read but never used. They are set so that no slow subnormal number lies there.
  std::ranges::fill(array.last(maxLanes), T{0});
  return array.data();
}

/// The hits by layer and by bin of azimuth.
struct HostSortedHits {
  std::span<SearchHit> hits;
  std::span<std::uint32_t> rows;
  std::span<std::uint32_t> binStart;  ///< Where each bin of each layer begins, and where the last ends.

  std::uint32_t firstOfLayer(std::uint32_t layer) const { return binStart[layer * binsPerLayer]; }
};

/// The doublets, pair by pair.
struct HostDoublets {
  std::span<const std::uint32_t> inner, outer;
  std::span<std::uint32_t> firstOfPair;  ///< Where each pair's doublets begin, and where the last end.
};

/// The doublets that can continue another, grouped by their inner hits.
struct Continuations {
  std::uint32_t* firstAtHit;  ///< Where each hit's group begins, and where the last ends.
  std::uint32_t* doublet;
  float *outerZ, *outerR;
};

HostSortedHits sortHits(HostWorkspace& work, View<const Hits> hits, const Cuts& cuts);
HostDoublets findDoublets(HostWorkspace& work, const HostSortedHits& sorted, const Cuts& cuts);
Continuations groupByInnerHit(HostWorkspace& work, const HostSortedHits& sorted, const HostDoublets& doublets,
                              const Cuts& cuts);

}  // namespace pixreco::detail::tracking
