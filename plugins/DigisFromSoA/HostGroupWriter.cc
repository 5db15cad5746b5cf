// Takes the digis and clusters of a group of modules, and gives their rows of the outputs. Every row is placed by
// counting. A module has about ten clusters, and so short a loop is slow. Only the first two steps therefore go module
// by module, and the others take the whole group:
//
//     listClusters    counts, for each cluster, those of its module that come before it
//     copyDigis       copies a run of digis
//     copyClusters    stores each cluster at its rank
//     dealPixels      deals the pixels out to their clusters, in the order in which they come
//
// The functions take copies of the views, so that the compiler knows that the stores leave them alone. A module's last
// vector runs on past its end. It reads rows that are then ignored, and writes rows that the next module overwrites.
// Every table has spare rows for that.
#include "HostGroupWriter.h"

#include <algorithm>
#include <numeric>

#include <pixreco/DataFormats/table/HostTable.h>

// Highway includes this file again for each instruction set, and picks one version when the program starts.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "DigisFromSoA/HostGroupWriter.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detSets::HWY_NAMESPACE {
namespace {

static_assert(lanes <= detail::HostStorage::spareRows);

/// Comparing all clusters with each other takes quadratic time, so a module with more than this is sorted instead.
constexpr std::uint32_t mostComparedClusters = 512;

/// A vector holds a cluster in each lane, and is compared with every cluster in turn. The keys are padded to whole
/// vectors, so that the loops mostly have the same length and the processor can predict their ends.
HWY_INLINE void rankByComparing(std::span<const std::uint16_t> minRows, std::uint32_t firstRank, std::uint32_t* ranks) {
  // A key orders the clusters by their lowest row, and then by their number.
  std::uint32_t keys[mostComparedClusters];
  for (std::uint32_t first = 0; first < minRows.size(); first += lanes) {
    const Words key = loadWidened(&minRows[first]) * Set(words, mostComparedClusters) + countFrom(first);
    StoreU(IfThenElse(FirstN(words, minRows.size() - first), key, Set(words, UINT32_MAX)), words, keys + first);
  }

  for (std::uint32_t first = 0; first < minRows.size(); first += lanes) {
    const Words own = LoadU(words, keys + first);
    Words rank = Set(words, firstRank);
    for (std::size_t others = 0; others < minRows.size(); others += lanes) {
      for (std::size_t i = 0; i < lanes; ++i) rank += IfThenElseZero(Set(words, keys[others + i]) < own, Set(words, 1));
    }
    StoreU(rank, words, ranks + first);
  }
}

void rankBySorting(std::span<const std::uint16_t> minRows, std::uint32_t firstRank, std::uint32_t* ranks) {
  std::vector<std::uint32_t> order(minRows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t number) { return minRows[number]; });
  for (std::uint32_t place = 0; place < order.size(); ++place) ranks[order[place]] = firstRank + place;
}

HWY_INLINE void listClusters(GroupWorkspace& work, const View<const Clusters> input, const ModuleTarget module,
                             const View<DetClusters> output) {
  const std::span<const std::uint16_t> minRows = input.minRow().subspan(module.firstHit, module.clusters);
  if (module.clusters <= mostComparedClusters) {
    rankByComparing(minRows, module.firstCluster, &work.rankOfCluster[module.firstCluster]);
  } else {
    rankBySorting(minRows, module.firstCluster, &work.rankOfCluster[module.firstCluster]);
  }

  for (std::uint32_t number = 0; number < module.clusters; number += lanes) {
    const std::uint32_t hit = module.firstHit + number;
    const Words namedModule = loadWidened(input.detectorIndex().data() + hit);
    const auto isForeign = And(FirstN(words, module.clusters - number), namedModule != Set(words, module.index));
    if (!AllFalse(words, isForeign)) failAt("clusters", hit + FindFirstTrue(words, isForeign));

    const std::uint32_t cluster = module.firstCluster + number;
    StoreU(countFrom(number), words, &work.numberOfCluster[cluster]);
    StoreU(countFrom(hit), words, &work.hitOfCluster[cluster]);
    StoreU(Set(words, module.rawId), words, output.rawId().data() + cluster);
  }
}

HWY_INLINE void copyDigis(GroupWorkspace& work, const View<const Digis> input, DigiRun run, const ModuleTarget module,
                          const View<DetDigis> output, std::size_t firstDigi) {
  for (std::size_t done = 0; done < run.count; done += lanes) {
    const std::size_t from = run.first + done;
    const Words number = BitCast(words, LoadU(hn::RebindToSigned<decltype(words)>(), input.clus().data() + from));
    const auto isUnknown = And(FirstN(words, run.count - done), Not(number < Set(words, module.clusters)));
    if (!AllFalse(words, isUnknown)) failAt("digis", from + FindFirstTrue(words, isUnknown));
    const auto row = LoadU(halfWords, input.xx().data() + from);
    const auto column = LoadU(halfWords, input.yy().data() + from);
    const auto charge = LoadU(halfWords, input.adc().data() + from);
    const Words rawAdc = hn::ShiftRight<PackedDigi::adcShift>(LoadU(words, input.pdigi().data() + from));

    const std::size_t to = firstDigi + done;
    StoreU(Set(words, module.rawId), words, output.rawId().data() + to);
    StoreU(row, halfWords, output.row().data() + to);
    StoreU(column, halfWords, output.column().data() + to);
    StoreU(TruncateTo(halfWords, rawAdc), halfWords, output.adc().data() + to);
    StoreInterleaved4(row, column, charge, Zero(halfWords), halfWords, &work.pixelOfDigi[to].row);
    StoreU(number + Set(words, module.firstCluster), words, &work.clusterOfDigi[to]);
  }
}

HWY_NOINLINE void placeModules(GroupWorkspace& work, const ClusteredDigis input, const ModuleGroup& group,
                               std::span<const DigiRun> runs, const Outputs<View> output) {
  for (const ModuleTarget& module : group.modules) {
    listClusters(work, input.clusters, module, output.clusters);
    std::uint32_t nextDigi = module.firstDigi;
    for (std::uint32_t run = module.firstRun; run != noRun; run = runs[run].next) {
      copyDigis(work, input.digis, runs[run], module, output.digis, nextDigi);
      nextDigi += runs[run].count;
    }
  }
}

/// Also sets the clusters' cursors, and returns the sum of their sizes. A single loop would need more pointers than
/// there are registers.
HWY_NOINLINE std::uint64_t copyClusters(GroupWorkspace& work, const View<const Clusters> input,
                                        const View<DetClusters> output, std::uint32_t firstPixel) {
  for (std::uint32_t cluster = 0; cluster < output.rows(); ++cluster)
    work.clusterOfRank[work.rankOfCluster[cluster]] = cluster;

  std::uint64_t pixels = 0;
  for (std::size_t rank = 0; rank < output.rows(); ++rank) {
    const std::uint32_t cluster = work.clusterOfRank[rank];
    const std::uint32_t hit = work.hitOfCluster[cluster];
    const std::uint32_t size = input.size(hit);
    if (size == 0) failAt("clusters", hit);
    output.hit(rank) = hit;
    output.originalId(rank) = work.numberOfCluster[cluster];
    output.size(rank) = size;
    output.firstPixel(rank) = firstPixel + pixels;
    work.cursorOfCluster[cluster].nextPixel = pixels;
    pixels += size;
    work.cursorOfCluster[cluster].endPixel = pixels;
  }

  for (std::size_t rank = 0; rank < output.rows(); ++rank) {
    const std::uint32_t hit = output.hit(rank);
    output.charge(rank) = input.charge(hit);
    output.minRow(rank) = input.minRow(hit);
    output.maxRow(rank) = input.maxRow(hit);
    output.minCol(rank) = input.minCol(hit);
    output.maxCol(rank) = input.maxCol(hit);
  }
  return pixels;
}

/// Names the first module whose clusters do not have as many pixels as it has digis.
void checkSizes(View<const Clusters> clusters, const ModuleGroup& group) {
  for (const ModuleTarget& module : group.modules) {
    const std::span<const std::uint32_t> sizes = clusters.size().subspan(module.firstHit, module.clusters);
    if (std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}) != module.digis) failAt("modules", module.index);
  }
}

/// Deals the pixels of `Count` digis. Neighbours are mostly in one cluster, and each would wait for the cursor that the
/// one before has stored. So all cursors are read first, and a digi counts its earlier neighbours itself.
template <std::size_t Count>
HWY_INLINE void deal(GroupWorkspace& work, std::size_t firstDigi) {
  std::uint32_t clusters[Count];
  std::uint32_t places[Count];
  for (std::size_t i = 0; i < Count; ++i) {
    clusters[i] = work.clusterOfDigi[firstDigi + i];
    const ClusterCursor& cursor = work.cursorOfCluster[clusters[i]];
    places[i] = cursor.nextPixel;
    for (std::size_t earlier = 0; earlier < i; ++earlier) places[i] += clusters[earlier] == clusters[i] ? 1 : 0;
    if (places[i] >= cursor.endPixel) failAt("clusters", work.hitOfCluster[clusters[i]]);
  }
  for (std::size_t i = 0; i < Count; ++i) {
    work.cursorOfCluster[clusters[i]].nextPixel = places[i] + 1;
    work.dealtPixels[places[i]] = work.pixelOfDigi[firstDigi + i];
  }
}

/// The sizes add up to the number of digis. So if no cluster gets too many pixels, each gets exactly its own.
HWY_NOINLINE void dealPixels(GroupWorkspace& work, const View<ClusterPixels> output) {
  constexpr std::size_t digisAtOnce = 4;
  std::size_t digi = 0;
  for (; digi + digisAtOnce <= output.rows(); digi += digisAtOnce) deal<digisAtOnce>(work, digi);
  for (; digi < output.rows(); ++digi) deal<1>(work, digi);

  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < output.rows(); ++i) {
    const PixelRecord& pixel = work.dealtPixels[i];
    output.set(i, {pixel.row, pixel.column, pixel.charge});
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

void writeRows(GroupWorkspace& work, const ClusteredDigis& input, const ModuleGroup& group,
               std::span<const DigiRun> runs, const Outputs<View>& output) {
  placeModules(work, input, group, runs, output);
  const std::uint64_t pixels = copyClusters(work, input.clusters, output.clusters, group.firstDigi);
  if (pixels != group.digis) checkSizes(input.clusters, group);
  dealPixels(work, output.pixels);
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

void GroupWorkspace::makeRoomFor(const ModuleGroup& group) {
  const auto grow = [](auto& entries, std::size_t rows) {
    entries.resize(std::max(entries.size(), rows + detail::HostStorage::spareRows));
  };
  grow(rankOfCluster, group.clusters);
  grow(hitOfCluster, group.clusters);
  grow(numberOfCluster, group.clusters);
  grow(cursorOfCluster, group.clusters);
  grow(clusterOfRank, group.clusters);
  grow(clusterOfDigi, group.digis);
  grow(pixelOfDigi, group.digis);
  grow(dealtPixels, group.digis);
}

void writeGroup(GroupWorkspace& work, const ClusteredDigis& input, const ModuleGroup& group,
                std::span<const DigiRun> runs, const Outputs<View>& output) {
  work.makeRoomFor(group);
  const Outputs<View> own{output.digis.slice(group.firstDigi, group.digis),
                          output.clusters.slice(group.firstCluster, group.clusters),
                          output.pixels.slice(group.firstDigi, group.digis)};
  HWY_DYNAMIC_DISPATCH(writeRows)(work, input, group, runs, own);
  findCentres(work.centres, own.pixels, own.clusters);
}

}  // namespace pixreco::detSets
#endif
