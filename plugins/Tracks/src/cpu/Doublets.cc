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
#include <stdexcept>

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

/// The two columns of the doublets. They are kept longer than the doublets in them, since whole vectors are stored.
struct DoubletColumns {
  Temporary<std::uint32_t> inner, outer;
  RowLimit limit;
  std::size_t used = 0;

  void makeRoomFor(std::size_t more) const {
    if (used + more <= inner.rows()) return;
    inner.extend(more);
    outer.extend(more);
  }
};

/// A window is tested in runs of so many outer hits, each of which first makes room for the most that it can give.
constexpr std::uint32_t hitsPerRun = 256;

/// The arguments are copies, so that the compiler knows that the stores leave them alone.
template <bool RareCuts>
HWY_INLINE void testRun(const CommonDoubletCuts common, const PairCuts pair, const InnerHits inner,
                        const SearchHit* hits, Window run, DoubletColumns& doublets) {
  doublets.makeRoomFor(hitsPerRun * lanes);
  std::uint32_t* innerColumn = &doublets.inner[0];
  std::uint32_t* outerColumn = &doublets.outer[0];
  const Numbers innerNumbers = hn::Load(numbers, inner.number);
  std::size_t used = doublets.used;
  for (std::uint32_t outer = run.begin; outer < run.end; ++outer) {
    const SearchHit outerHit = hits[outer];
    const LaneMask passes = lanesWhere([&](std::size_t lane) HWY_ATTR {
      const SearchHit innerHit = {inner.z[lane], inner.r[lane], inner.azimuth[lane] + run.shift, inner.size[lane]};
      return isDoublet<RareCuts>(common, pair, innerHit, outerHit);
    });
    hn::StoreU(packLeft(innerNumbers, passes), numbers, innerColumn + used);
    hn::StoreU(hn::Set(numbers, outer), numbers, outerColumn + used);
    used += hn::CountTrue(numbers, passes);
  }
  if (used > doublets.limit.rows) throw std::runtime_error(doublets.limit.message);
  doublets.used = used;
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
                             std::span<const std::uint32_t> innerHits, DoubletColumns& doublets) {
  const std::uint32_t* outerBins = &sorted.binStart[pair.outerLayer * binsPerLayer];
  for (std::size_t first = 0; first < innerHits.size(); first += lanes) {
    const InnerHits inner(sorted, innerHits.subspan(first, std::min(lanes, innerHits.size() - first)));
    forEachWindow(pair, inner.lowestAzimuth, inner.highestAzimuth, outerBins, [&](Window window) HWY_ATTR {
      for (std::uint32_t begin = window.begin; begin < window.end; begin += hitsPerRun) {
        const Window run = {begin, std::min(begin + hitsPerRun, window.end), window.shift};
        testRun<RareCuts>(common, pair, inner, sorted.hits.data(), run, doublets);
      }
    });
  }
}

}  // namespace

HostDoublets searchAllPairs(HostWorkspace& work, const HostSortedHits& sorted, const Cuts& cuts) {
  DoubletColumns doublets = {
      .inner = work.temporary<std::uint32_t>(0), .outer = work.temporary<std::uint32_t>(0), .limit = cuts.doubletLimit};
  doublets.makeRoomFor(1);
  const std::span<std::uint32_t> firstOfPair = work.zeros(cuts.layers[cuts.layerCount - 1].endPair + 1);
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
      firstOfPair[i + 1] = doublets.used;
    }
  }
  return {.inner = {&doublets.inner[0], doublets.used},
          .outer = {&doublets.outer[0], doublets.used},
          .firstOfPair = firstOfPair};
}

}  // namespace pixreco::detail::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail::tracking {

HWY_EXPORT(searchAllPairs);

HostDoublets findDoublets(HostWorkspace& work, const HostSortedHits& sorted, const Cuts& cuts) {
  return HWY_DYNAMIC_DISPATCH(searchAllPairs)(work, sorted, cuts);
}

}  // namespace pixreco::detail::tracking
#endif
