// A loop over the few pixels of each cluster would be slow. So the moments are running sums over all pixels, and a
// cluster's own are the difference between its end and its start.
#include "HostCentres.h"

#include <pixreco/DataFormats/table/HostTable.h>

#include "ClusteredDigis.h"

// Highway includes this file again for each instruction set, and picks one version when the program starts.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "DigisFromSoA/HostCentres.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detSets::HWY_NAMESPACE {
namespace {

/// Each lane gets the sum of the values up to it, on top of the last lane of `earlier`.
HWY_INLINE Words runningSum(Words earlier, Words values) {
  const Words lastLane = Set(words, lanes - 1);
  for (std::uint32_t distance = 1; distance < lanes; distance *= 2) {
    const Words source = And(Iota(words, 0) - Set(words, distance), lastLane);
    const Words shifted = TableLookupLanes(values, IndicesFromVec(words, source));
    values += IfThenZeroElse(FirstN(words, distance), shifted);
  }
  return values + TableLookupLanes(earlier, IndicesFromVec(words, lastLane));
}

/// Returns the highest number of a row or a column.
HWY_NOINLINE std::uint32_t sumPixels(const View<const ClusterPixels> pixels, RunningMoments& upToPixel) {
  Words weight = Zero(words);
  Words ofRows = Zero(words);
  Words ofColumns = Zero(words);
  Words highest = Zero(words);
  for (std::size_t first = 0; first < pixels.rows(); first += lanes) {
    const Words charge = loadWidened(pixels.charge().data() + first);
    const Words row = loadWidened(pixels.row().data() + first);
    const Words column = loadWidened(pixels.column().data() + first);
    weight = runningSum(weight, charge);
    ofRows = runningSum(ofRows, row * charge);
    ofColumns = runningSum(ofColumns, column * charge);
    StoreU(weight, words, &upToPixel.weight[first]);
    StoreU(ofRows, words, &upToPixel.ofRows[first]);
    StoreU(ofColumns, words, &upToPixel.ofColumns[first]);
    highest = Max(highest, IfThenElseZero(FirstN(words, pixels.rows() - first), Max(row, column)));
  }
  return GetLane(MaxOfLanes(words, highest));
}

HWY_INLINE void pickEndsOfClusters(CentreWorkspace& work, const View<const DetClusters> clusters) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < clusters.rows(); ++i) {
    end += clusters.size(i);
    work.beforeCluster.weight[i + 1] = work.upToPixel.weight[end - 1];
    work.beforeCluster.ofRows[i + 1] = work.upToPixel.ofRows[end - 1];
    work.beforeCluster.ofColumns[i + 1] = work.upToPixel.ofColumns[end - 1];
  }
}

HWY_INLINE Moments momentsOfCluster(const RunningMoments& before, std::size_t cluster) {
  return {.weight = before.weight[cluster + 1] - before.weight[cluster],
          .ofRows = before.ofRows[cluster + 1] - before.ofRows[cluster],
          .ofColumns = before.ofColumns[cluster + 1] - before.ofColumns[cluster]};
}

}  // namespace

void setCentres(CentreWorkspace& work, const View<const ClusterPixels> pixels, const View<DetClusters> clusters) {
  const std::uint32_t highestCoordinate = sumPixels(pixels, work.upToPixel);
  pickEndsOfClusters(work, clusters);

  // A charge is below 2^16, so up to this size no moment reaches 2^32. Larger clusters must be summed again, and so
  // must those without charge.
  const std::uint32_t largestSafeSize = (1U << 16) / (highestCoordinate + 1);
  const auto isUnsafe = [&](std::size_t i) {
    const bool isLarge = clusters.size(i) > largestSafeSize;
    const bool hasNoCharge = momentsOfCluster(work.beforeCluster, i).weight == 0;
    return isLarge || hasNoCharge;
  };
  std::uint32_t unsafeClusters = 0;
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < clusters.rows(); ++i) {
    const Moments moments = momentsOfCluster(work.beforeCluster, i);
    unsafeClusters += isUnsafe(i);
    clusters.x(i) = moments.x();
    clusters.y(i) = moments.y();
  }
  if (unsafeClusters == 0) return;

  for (std::size_t i = 0; i < clusters.rows(); ++i) {
    if (!isUnsafe(i)) continue;
    const std::uint32_t firstPixel = clusters.firstPixel(i) - clusters.firstPixel(0);
    const Moments moments = momentsOf(pixels.slice(firstPixel, clusters.size(i)));
    clusters.x(i) = moments.x();
    clusters.y(i) = moments.y();
  }
}

}  // namespace pixreco::detSets::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detSets {

HWY_EXPORT(setCentres);

void RunningMoments::makeRoom(std::size_t rows) {
  const std::size_t needed = rows + detail::HostStorage::spareRows;
  if (weight.size() >= needed) return;
  weight.resize(needed);
  ofRows.resize(needed);
  ofColumns.resize(needed);
}

void findCentres(CentreWorkspace& work, View<const ClusterPixels> pixels, View<DetClusters> clusters) {
  work.upToPixel.makeRoom(pixels.rows());
  work.beforeCluster.makeRoom(clusters.rows());
  HWY_DYNAMIC_DISPATCH(setCentres)(work, pixels, clusters);
}

}  // namespace pixreco::detSets
#endif
