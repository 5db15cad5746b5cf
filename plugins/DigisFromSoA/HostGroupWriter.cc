// Takes one module's digis and clusters, and gives its rows of the outputs. Every row is placed by counting:
//
//     rankClusters    counts, for each cluster, the clusters and the pixels that come before it
//     copyDigis       copies a run of digis
//     dealPixels      deals its pixels out to their clusters, in the order in which they come
//     writeClusters   stores each cluster at its rank
#include "HostGroupWriter.h"

#include <algorithm>
#include <numeric>

// Highway includes this file again for each instruction set, and picks one version when the program starts.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "DigisFromSoA/HostGroupWriter.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pixreco::detSets::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::int32_t, 16> ints;
constexpr std::uint32_t lanes = MaxLanes(ints);

/// Comparing all clusters with each other takes quadratic time, so a module with more than this is sorted instead.
constexpr std::uint32_t mostComparedClusters = 512;

/// The clusters must be in this module, and have as many pixels as it has digis.
HWY_INLINE void checkClusters(View<const Clusters> clusters, const ModuleTarget& place, std::uint32_t firstHit) {
  std::uint64_t pixels = 0;
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    if (clusters.detectorIndex(i) != place.module || clusters.size(i) == 0) failAt("clusters", firstHit + i);
    pixels += clusters.size(i);
  }
  if (pixels != place.digis) failAt("modules", place.module);
}

/// A vector holds a cluster in each lane, and is compared with every cluster in turn. The last vector runs on into the
/// table's spare rows.
HWY_INLINE void rankByComparing(ModuleWorkspace& work, View<const Clusters> clusters) {
  const std::uint16_t* minRows = clusters.minRow().data();
  for (std::uint32_t first = 0; first < clusters.rows(); first += lanes) {
    // A key orders the clusters by their lowest row, and then by their number.
    const auto rows = PromoteTo(ints, LoadU(hn::Rebind<std::uint16_t, decltype(ints)>(), minRows + first));
    const auto keys = rows * Set(ints, mostComparedClusters) + Iota(ints, first);
    auto rank = Zero(ints);
    auto pixelsBefore = Zero(ints);
    for (std::uint32_t other = 0; other < clusters.rows(); ++other) {
      const auto isEarlier = Set(ints, minRows[other] * mostComparedClusters + other) < keys;
      rank += IfThenElseZero(isEarlier, Set(ints, 1));
      pixelsBefore += IfThenElseZero(isEarlier, Set(ints, clusters.size(other)));
    }
    StoreU(rank, ints, reinterpret_cast<std::int32_t*>(&work.rank[first]));
    StoreU(pixelsBefore, ints, reinterpret_cast<std::int32_t*>(&work.pixelsBefore[first]));
  }
}

void rankBySorting(ModuleWorkspace& work, View<const Clusters> clusters) {
  std::vector<std::uint32_t> order(clusters.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t number) { return clusters.minRow(number); });
  std::uint32_t pixels = 0;
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) {
    work.rank[order[rank]] = rank;
    work.pixelsBefore[order[rank]] = pixels;
    pixels += clusters.size(order[rank]);
  }
}

HWY_INLINE void rankClusters(ModuleWorkspace& work, View<const Clusters> clusters, const ModuleTarget& place) {
  if (work.cursors.size() < clusters.rows()) {
    work.rank.resize(clusters.rows() + lanes);
    work.pixelsBefore.resize(clusters.rows() + lanes);
    work.cursors.resize(clusters.rows());
  }
  if (clusters.rows() <= mostComparedClusters) {
    rankByComparing(work, clusters);
  } else {
    rankBySorting(work, clusters);
  }
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    const std::uint32_t firstPixel = place.firstDigi + work.pixelsBefore[i];
    work.cursors[i] = {.nextPixel = firstPixel, .endPixel = firstPixel + clusters.size(i)};
  }
}

// The next three functions take copies of the views, so that the compiler knows that the stores leave them alone.

HWY_NOINLINE void copyDigis(const ClusteredDigis input, DigiRun run, const View<DetDigis> output, std::size_t first) {
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < run.count; ++i) output.set(first + i, input.detDigi(run.first + i));
}

/// The sizes add up to the number of digis. So if no cluster gets too many pixels, each gets exactly its own.
HWY_NOINLINE void dealPixels(const ClusteredDigis input, DigiRun run, std::span<ClusterCursor> cursors,
                             const View<ClusterPixels> output) {
  const std::size_t end = run.first + run.count;
  for (std::size_t row = run.first; row < end; ++row) {
    const std::uint32_t number = input.digis.clus(row);
    if (number >= cursors.size() || cursors[number].nextPixel == cursors[number].endPixel) failAt("digis", row);
    ClusterCursor& cursor = cursors[number];
    const ClusterPixels::Row pixel = input.clusterPixel(row);
    output.set(cursor.nextPixel, pixel);
    ++cursor.nextPixel;
    cursor.moments.add(pixel.row, pixel.column, pixel.charge);
  }
}

HWY_NOINLINE void writeClusters(const ModuleWorkspace& work, const ClusteredDigis input, const ModuleTarget place,
                                const Outputs<View> output) {
  const std::uint32_t firstHit = input.modules.clusModuleStart(place.module);
  const std::uint32_t clusters = input.modules.clusInModule(place.module);
  for (std::uint32_t i = 0; i < clusters; ++i) {
    DetClusters::Row cluster =
        input.detCluster(firstHit + i, firstHit, place.rawId, place.firstDigi + work.pixelsBefore[i]);
    Moments moments = work.cursors[i].moments;
    if (moments.weight == 0) moments = momentsOf(output.pixels.slice(cluster.firstPixel, cluster.size));
    cluster.x = moments.x();
    cluster.y = moments.y();
    output.clusters.set(place.firstCluster + work.rank[i], cluster);
  }
}

}  // namespace

void markEnds(const View<const Digis> digis, char* endsRun) {
  const std::size_t last = digis.rows() - 1;
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t row = 0; row < last; ++row) {
    const bool changesModule = digis.moduleInd(row) != digis.moduleInd(row + 1);
    const bool changesId = digis.rawIdArr(row) != digis.rawIdArr(row + 1);
    const bool changesKept = (digis.clus(row) >= 0) != (digis.clus(row + 1) >= 0);
    endsRun[row] = changesModule | changesId | changesKept;
  }
  endsRun[last] = true;
}

void writeRows(ModuleWorkspace& work, const ClusteredDigis& input, std::span<const DigiRun> runs,
               const ModuleTarget& place, const Outputs<View>& output) {
  const std::uint32_t firstHit = input.modules.clusModuleStart(place.module);
  const View<const Clusters> clusters = input.clusters.slice(firstHit, input.modules.clusInModule(place.module));
  checkClusters(clusters, place, firstHit);
  rankClusters(work, clusters, place);

  std::uint32_t nextDigi = place.firstDigi;
  for (std::uint32_t run = place.firstRun; run != noRun; run = runs[run].next) {
    copyDigis(input, runs[run], output.digis, nextDigi);
    dealPixels(input, runs[run], {work.cursors.data(), clusters.rows()}, output.pixels);
    nextDigi += runs[run].count;
  }
  writeClusters(work, input, place, output);
}

}  // namespace pixreco::detSets::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detSets {

HWY_EXPORT(markEnds);
HWY_EXPORT(writeRows);

void markEndsOfRuns(View<const Digis> digis, std::span<char> endsRun) {
  if (digis.rows() > 0) HWY_DYNAMIC_DISPATCH(markEnds)(digis, endsRun.data());
}

void writeModule(ModuleWorkspace& work, const ClusteredDigis& input, std::span<const DigiRun> runs,
                 const ModuleTarget& place, const Outputs<View>& output) {
  HWY_DYNAMIC_DISPATCH(writeRows)(work, input, runs, place, output);
}

}  // namespace pixreco::detSets
#endif
