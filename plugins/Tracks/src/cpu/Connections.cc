// Takes the doublets, and gives their connections.
//
// A doublet (1, 2) is tested against all doublets (2, 3), which lie side by side. A "probe" is the test against as
// many of them as one SIMD vector has lanes. There are three short loops over a block of doublets:
//
//     list the probes
//     make the quick test    It keeps the few pairs of doublets that may be aligned in r and z.
//     make the exact test    It keeps the connections.
//
// Which items stay is too random for the processor to predict. So each loop writes every item at the end of its list,
// and moves that end on only if the item is wanted.
#include <algorithm>

#include "HostSearch.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Tracks/src/cpu/Connections.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::tracking::HWY_NAMESPACE {
namespace {

/// What the search reads, as plain arrays.
struct SearchInput {
  View<const Hits> hits;
  const SearchHit* sortedHits;
  const std::uint32_t* rowOfHit;
  const std::uint32_t* innerOfDoublet;
  const std::uint32_t* outerOfDoublet;
  Continuations next;
};

/// A doublet, and a vector of the continuations at its outer hit.
struct Probe {
  std::uint32_t doublet;
  std::uint32_t firstNext;
};

/// A probe of which some lanes have passed the quick test.
struct Survivors {
  Probe probe;
  std::uint32_t laneBits;
};

/// So many probes are listed before they are tested. The last doublet may add one more.
constexpr std::size_t probesPerBlock = 512;

/// One of the three hits of a vector of candidates.
struct PointColumns {
  HWY_ALIGN float z[lanes], r[lanes], x[lanes], y[lanes];

  HWY_INLINE void set(std::size_t lane, SpacePoint point) {
    z[lane] = point.zr.z;
    r[lane] = point.zr.r;
    x[lane] = point.xy.x;
    y[lane] = point.xy.y;
  }
  HWY_INLINE SpacePoint operator[](std::size_t lane) const { return {{z[lane], r[lane]}, {x[lane], y[lane]}}; }
};

/// Finds the connections whose inner doublets are of one pair of layers.
class PairConnector {
 public:
  PairConnector(const SearchInput& input, const ConnectionCuts& cuts, Temporary<Connection> connections)
      : in_(input), cuts_(cuts), connections_(connections) {}

  void connect(std::uint32_t firstDoublet, std::uint32_t endDoublet) const {
    Probe probes[probesPerBlock + 1];
    std::size_t listed = 0;
    for (std::uint32_t doublet = firstDoublet; doublet < endDoublet; ++doublet) {
      std::uint32_t first = in_.next.firstAtHit[in_.outerOfDoublet[doublet]];
      const std::uint32_t end = in_.next.firstAtHit[in_.outerOfDoublet[doublet] + 1];
      // Most doublets need at most two probes.
      do {
        probes[listed] = {doublet, first};
        listed += first < end ? 1 : 0;
        probes[listed] = {doublet, static_cast<std::uint32_t>(first + lanes)};
        listed += first + lanes < end ? 1 : 0;
        first += 2 * lanes;
        if (HWY_UNLIKELY(listed >= probesPerBlock)) {
          testQuickly({probes, listed});
          listed = 0;
        }
      } while (HWY_UNLIKELY(first < end));
    }
    testQuickly({probes, listed});
  }

 private:
  HWY_NOINLINE void testQuickly(std::span<const Probe> probes) const {
    const SearchInput in = in_;
    const float kink = looseKink(cuts_.maxKink, cuts_.kinkMinPt);
    Survivors survivors[probesPerBlock + 1];
    std::size_t surviving = 0;
    for (const Probe probe : probes) {
      const std::uint32_t middleHit = in.outerOfDoublet[probe.doublet];
      const SearchHit& first = in.sortedHits[in.innerOfDoublet[probe.doublet]];
      const SearchHit& middle = in.sortedHits[middleHit];
      const float* z = in.next.outerZ + probe.firstNext;
      const float* r = in.next.outerR + probe.firstNext;
      const LaneMask passes = lanesWhere([&](std::size_t lane) HWY_ATTR {
        return mayBeAligned({first.z, first.r}, {middle.z, middle.r}, {z[lane], r[lane]}, kink);
      });
      const std::uint32_t laneBits = bitsOf(passes) & firstLanes(in.next.firstAtHit[middleHit + 1] - probe.firstNext);
      survivors[surviving] = {probe, laneBits};
      surviving += laneBits != 0 ? 1 : 0;
    }
    testSurvivors({survivors, surviving});
  }

  HWY_NOINLINE void testSurvivors(std::span<Survivors> survivors) const {
    // Each round takes one lane of every survivor, and keeps the few that have more.
    Connection candidates[probesPerBlock + 1];
    while (!survivors.empty()) {
      std::size_t unfinished = 0;
      for (std::size_t i = 0; i < survivors.size(); ++i) {
        const auto [probe, laneBits] = survivors[i];
        const std::uint32_t lane = std::countr_zero(laneBits);
        candidates[i] = candidateOf(probe.doublet, in_.next.doublet[probe.firstNext + lane]);
        const std::uint32_t otherLanes = laneBits ^ (1U << lane);
        survivors[unfinished] = {probe, otherLanes};
        unfinished += otherLanes != 0 ? 1 : 0;
      }
      testExactly({candidates, survivors.size()});
      survivors = survivors.first(unfinished);
    }
  }

  HWY_INLINE Connection candidateOf(std::uint32_t first, std::uint32_t second) const {
    return {.hits = {in_.rowOfHit[in_.innerOfDoublet[first]], in_.rowOfHit[in_.outerOfDoublet[first]],
                     in_.rowOfHit[in_.outerOfDoublet[second]]},
            .innerDoublet = first,
            .outerDoublet = second};
  }

  HWY_INLINE void testExactly(std::span<Connection> candidates) const {
    const ConnectionCuts cuts = cuts_;
    PointColumns points[3] = {};
    std::size_t connected = 0;
    for (std::size_t first = 0; first < candidates.size(); first += lanes) {
      const std::size_t count = std::min(lanes, candidates.size() - first);
      for (std::size_t lane = 0; lane < count; ++lane) {
        for (int i = 0; i < 3; ++i) points[i].set(lane, spacePoint(in_.hits, candidates[first + lane].hits[i]));
      }
      const std::uint32_t passes = bitsOf(lanesWhere(
          [&](std::size_t lane) HWY_ATTR { return cuts.pass(points[0][lane], points[1][lane], points[2][lane]); }));
      for (std::size_t lane = 0; lane < count; ++lane) {
        candidates[connected] = candidates[first + lane];
        connected += (passes >> lane) & 1;
      }
    }
    if (connected > 0) std::copy_n(candidates.begin(), connected, &connections_[connections_.extend(connected)]);
  }

  SearchInput in_;
  ConnectionCuts cuts_;
  Temporary<Connection> connections_;
};

}  // namespace

void connectDoublets(HostWorkspace& work, View<const Hits> hits, const HostSortedHits& sorted,
                     const HostDoublets& doublets, const Cuts& cuts, Temporary<Connection> connections) {
  const SearchInput input = {.hits = hits,
                             .sortedHits = sorted.hits.data(),
                             .rowOfHit = sorted.rows.data(),
                             .innerOfDoublet = doublets.inner.data(),
                             .outerOfDoublet = doublets.outer.data(),
                             .next = groupByInnerHit(work, sorted, doublets, cuts)};
  for (std::uint32_t layer = 0; layer < cuts.layerCount; ++layer) {
    for (std::uint32_t pair = cuts.layers[layer].firstPair; pair < cuts.layers[layer].endPair; ++pair) {
      const std::uint32_t middleLayer = cuts.pairs[pair].outerLayer;
      const bool leadsOn = cuts.layers[middleLayer].firstPair < cuts.layers[middleLayer].endPair;
      if (!leadsOn) continue;
      const PairConnector connector(input, ConnectionCuts(cuts, layer, middleLayer), connections);
      connector.connect(doublets.firstOfPair[pair], doublets.firstOfPair[pair + 1]);
    }
  }
}

}  // namespace pixreco::detail::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail::tracking {

HWY_EXPORT(connectDoublets);

SearchResult findConnections(HostWorkspace& work, HitRows hits, const Cuts& cuts) {
  const HostSortedHits sorted = sortHits(work, hits.all(), cuts);
  const HostDoublets doublets = findDoublets(work, sorted, cuts);
  const auto connections = work.temporary<Connection>(0, cuts.connectionLimit);
  HWY_DYNAMIC_DISPATCH(connectDoublets)(work, hits.all(), sorted, doublets, cuts, connections);
  return {connections, static_cast<std::uint32_t>(doublets.outer.size())};
}

}  // namespace pixreco::detail::tracking
#endif
