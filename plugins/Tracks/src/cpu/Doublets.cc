// Takes the sorted hits, and gives the doublets, pair by pair.
//
// A vector holds inner hits that are neighbours in azimuth, so they have nearly the same window. Each outer hit of
// that window is tested against the whole vector. The inner hits that pass are packed to the left, and the whole
// vector is stored, so that there is no branch to mispredict:
//
//     inner hits   40 41 42 43 44 45 46 47
//     passes        .  x  .  .  x  x  .  .
//     stored       41 44 45  ?  ?  ?  ?  ?      The next vector overwrites the last five.
#include <algorithm>

#include "HostSearch.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Tracks/src/cpu/Doublets.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::tracking::HWY_NAMESPACE {
namespace {

/// Up to a vector of inner hits, with an array for each member of SearchHit.
struct InnerHits {
  HWY_ALIGN float z[lanes], r[lanes], azimuth[lanes], size[lanes];
  HWY_ALIGN std::uint32_t number[lanes];
  float lowestAzimuth = unitsPerTurn;
  float highestAzimuth = 0;

  /// Spare lanes get a radius that is NaN, with which no hit makes a doublet.
  HWY_INLINE InnerHits(const HostSortedHits& sorted, std::span<const std::uint32_t> chosen) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const bool spare = lane >= chosen.size();
      number[lane] = chosen[spare ? 0 : lane];
      const SearchHit hit = sorted.hits[number[lane]];
      z[lane] = hit.z;
      r[lane] = spare ? std::numeric_limits<float>::quiet_NaN() : hit.r;
      azimuth[lane] = hit.azimuth;
      size[lane] = hit.size;
      lowestAzimuth = std::min(lowestAzimuth, hit.azimuth);
      highestAzimuth = std::max(highestAzimuth, hit.azimuth);
    }
  }
};

/// Collects doublets a vector at a time, and moves them to their tables when it is nearly full.
struct DoubletBuffer {
  static constexpr std::size_t capacity = 2048;
  std::uint32_t inner[capacity];
  std::uint32_t outer[capacity];
  std::size_t waiting = 0;

  void flushTo(const HostDoublets& doublets) {
    if (waiting == 0) return;
    std::copy_n(inner, waiting, &doublets.inner[doublets.inner.extend(waiting)]);
    std::copy_n(outer, waiting, &doublets.outer[doublets.outer.extend(waiting)]);
    waiting = 0;
  }
};

/// The most outer hits whose doublets are sure to fit in half of the buffer.
constexpr std::uint32_t hitsPerRun = DoubletBuffer::capacity / 2 / lanes;

/// The arguments are copies, so that the compiler knows that the stores leave them alone.
template <bool RareCuts>
HWY_INLINE void testRun(const CommonDoubletCuts common, const PairCuts pair, const InnerHits inner,
                        const SearchHit* hits, Window run, DoubletBuffer& buffer) {
  const Numbers innerNumbers = hn::Load(numbers, inner.number);
  std::size_t waiting = buffer.waiting;
  for (std::uint32_t outer = run.begin; outer < run.end; ++outer) {
    const SearchHit outerHit = hits[outer];
    const LaneMask passes = lanesWhere([&](std::size_t lane) HWY_ATTR {
      const SearchHit innerHit = {inner.z[lane], inner.r[lane], inner.azimuth[lane] + run.shift, inner.size[lane]};
      return isDoublet<RareCuts>(common, pair, innerHit, outerHit);
    });
    hn::StoreU(packLeft(innerNumbers, passes), numbers, buffer.inner + waiting);
    hn::StoreU(hn::Set(numbers, outer), numbers, buffer.outer + waiting);
    waiting += hn::CountTrue(numbers, passes);
  }
  buffer.waiting = waiting;
}

/// The hits of a layer that pass a pair's cuts on the inner hit. `room` has a place for every hit.
std::span<const std::uint32_t> chooseInnerHits(const HostSortedHits& sorted, std::uint32_t layer, const PairCuts pair,
                                               std::span<std::uint32_t> room) {
  const std::uint32_t first = sorted.firstOfLayer(layer);
  const std::span<const SearchHit> hits = sorted.hits.subspan(first, sorted.firstOfLayer(layer + 1) - first);
  // The cuts have a loop of their own, because only that can be vectorised.
  for (std::size_t i = 0; i < hits.size(); ++i) room[i] = canBeInner(pair, hits[i]) ? 1 : 0;

  std::size_t count = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const std::uint32_t passes = room[i];
    room[count] = first + i;
    count += passes;
  }
  return room.first(count);
}

template <bool RareCuts>
HWY_NOINLINE void searchPair(const HostSortedHits& sorted, const CommonDoubletCuts& common, const PairCuts& pair,
                             std::span<const std::uint32_t> innerHits, const HostDoublets& doublets) {
  const std::uint32_t* outerBins = &sorted.binStart[pair.outerLayer * binsPerLayer];
  DoubletBuffer buffer;
  for (std::size_t first = 0; first < innerHits.size(); first += lanes) {
    const InnerHits inner(sorted, innerHits.subspan(first, std::min(lanes, innerHits.size() - first)));
    forEachWindow(pair, inner.lowestAzimuth, inner.highestAzimuth, outerBins, [&](Window window) HWY_ATTR {
      for (std::uint32_t begin = window.begin; begin < window.end; begin += hitsPerRun) {
        const Window run = {begin, std::min(begin + hitsPerRun, window.end), window.shift};
        testRun<RareCuts>(common, pair, inner, sorted.hits.data(), run, buffer);
        if (buffer.waiting >= DoubletBuffer::capacity / 2) buffer.flushTo(doublets);
      }
    });
  }
  buffer.flushTo(doublets);
}

}  // namespace

void searchAllPairs(HostWorkspace& work, const HostSortedHits& sorted, const Cuts& cuts, const HostDoublets& doublets) {
  const std::span<std::uint32_t> room = work.array<std::uint32_t>(sorted.hits.size());
  for (std::uint32_t layer = 0; layer < cuts.layerCount; ++layer) {
    for (std::uint32_t i = cuts.layers[layer].firstPair; i < cuts.layers[layer].endPair; ++i) {
      const PairCuts& pair = cuts.pairs[i];
      const std::span<const std::uint32_t> innerHits = chooseInnerHits(sorted, layer, pair, room);
      if (pair.hasRareCuts) {
        searchPair<true>(sorted, cuts.doublets, pair, innerHits, doublets);
      } else {
        searchPair<false>(sorted, cuts.doublets, pair, innerHits, doublets);
      }
      doublets.firstOfPair[i + 1] = doublets.inner.rows();
    }
  }
}

}  // namespace pixreco::detail::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail::tracking {

HWY_EXPORT(searchAllPairs);

HostDoublets findDoublets(HostWorkspace& work, const HostSortedHits& sorted, const Cuts& cuts) {
  const HostDoublets doublets = {.inner = work.temporary<std::uint32_t>(0, cuts.doubletLimit),
                                 .outer = work.temporary<std::uint32_t>(0, cuts.doubletLimit),
                                 .firstOfPair = work.zeros(cuts.layers[cuts.layerCount - 1].endPair + 1)};
  HWY_DYNAMIC_DISPATCH(searchAllPairs)(work, sorted, cuts, doublets);
  return doublets;
}

}  // namespace pixreco::detail::tracking
#endif
