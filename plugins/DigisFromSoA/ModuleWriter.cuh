// One warp writes one module's rows of the three outputs. It takes 32 clusters or digis at a time, a lane each, and
// always in order, so every counting sort here is stable.
#pragma once

#include "../common/Warp.cuh"
#include "ClusteredDigis.h"

namespace pixreco::detSets {

/// Where a module's rows are in the outputs of its event. Its digis and its clusters' pixels take the same rows.
struct ModulePlace {
  std::uint32_t rawId;
  std::uint32_t firstCluster;
  std::uint32_t firstDigi;
  std::uint32_t digis;
};

__device__ inline DetDigis::Row detDigi(View<const Digis> digis, std::size_t row) {
  const auto rawAdc = static_cast<std::uint16_t>(PackedDigi{digis.pdigi(row)}.adc());
  return {.rawId = digis.rawIdArr(row), .row = digis.xx(row), .column = digis.yy(row), .adc = rawAdc};
}

__device__ inline ClusterPixels::Row clusterPixel(View<const Digis> digis, std::size_t row) {
  return {.row = digis.xx(row), .column = digis.yy(row), .charge = digis.adc(row)};
}

/// The barycentre is left at 0.
__device__ inline DetClusters::Row detCluster(View<const Clusters> clusters, std::uint32_t hit,
                                              std::uint32_t firstHitOfModule, std::uint32_t rawId,
                                              std::uint32_t firstPixel) {
  return {.rawId = rawId,
          .originalId = hit - firstHitOfModule,
          .hit = hit,
          .firstPixel = firstPixel,
          .size = clusters.size(hit),
          .charge = clusters.charge(hit),
          .minRow = clusters.minRow(hit),
          .maxRow = clusters.maxRow(hit),
          .minCol = clusters.minCol(hit),
          .maxCol = clusters.maxCol(hit)};
}

struct ModuleWriter {
  /// It is odd, so that the lanes' counters lie in different banks of shared memory.
  static constexpr std::uint32_t rowsPerLane = 7;
  static constexpr std::uint32_t rowsAtOnce = rowsPerLane * warp::lanes;

  __device__ void run() const {
    if (module.clusInModule <= warp::lanes) {
      orderFewClusters();
    } else {
      orderManyClusters();
    }
    writeClusters();
    writeDigis();
    writeBarycentres();
  }

  /// Calls body(i, isInRange) for 32 numbers at a time, until `count` is covered. All lanes make every call.
  template <class Body>
  __device__ static void forEach(std::uint32_t count, Body body) {
#pragma unroll 1  // Most modules need one or two rounds.
    for (std::uint32_t first = 0; first < count; first += warp::lanes) {
      const std::uint32_t i = first + warp::lane();
      body(i, i < count);
    }
    __syncwarp();
  }

  /// Fills the module's part of clusterOrder. A lane takes a cluster, and counts the clusters that go before it.
  __device__ void orderFewClusters() const {
    const bool hasCluster = warp::lane() < module.clusInModule;
    const std::uint32_t hit = module.clusModuleStart + warp::lane();
    const std::uint32_t key = hasCluster ? input.clusters.minRow(hit) * warp::lanes + warp::lane() : 0;
    std::uint32_t rank = 0;
    for (std::uint32_t other = 0; other < module.clusInModule; ++other) {
      if (__shfl_sync(gpu::detail::wholeWarp, key, other) < key) ++rank;
    }
    if (hasCluster) clusterOrder[place.firstCluster + rank] = hit;
    __syncwarp();
  }

  /// Replaces each of the counters by `first` plus the sum of those before it. Returns the sum of all.
  __device__ std::uint32_t turnCountsIntoPlaces(std::uint32_t first) const {
    std::uint32_t* own = rowCounters + warp::lane() * rowsPerLane;
    std::uint32_t ownSum = 0;
    for (std::uint32_t k = 0; k < rowsPerLane; ++k) ownSum += own[k];
    const warp::PrefixSum sums = warp::sum(ownSum);
    std::uint32_t next = first + sums.before;
    for (std::uint32_t k = 0; k < rowsPerLane; ++k) {
      const std::uint32_t count = own[k];
      own[k] = next;
      next += count;
    }
    __syncwarp();
    return sums.total;
  }

  /// Does the same as orderFewClusters by a counting sort on minRow. There are counters for only rowsAtOnce
  /// rows, so a taller module is sorted in several bands of rows.
  __device__ void orderManyClusters() const {
    std::uint32_t placed = 0;
    for (std::uint32_t lowestRow = 0; placed < module.clusInModule; lowestRow += rowsAtOnce) {
      const auto counterOf = [&](std::uint32_t number, bool isInRange) {
        if (!isInRange) return warp::noKey;
        const std::uint32_t row = input.clusters.minRow(module.clusModuleStart + number);
        return row >= lowestRow && row < lowestRow + rowsAtOnce ? row - lowestRow : warp::noKey;
      };
      for (std::uint32_t k = 0; k < rowsPerLane; ++k) rowCounters[k * warp::lanes + warp::lane()] = 0;
      __syncwarp();
      forEach(module.clusInModule, [&](std::uint32_t number, bool isInRange) {
        const std::uint32_t counter = counterOf(number, isInRange);
        if (counter != warp::noKey) atomicAdd(rowCounters + counter, 1);
      });
      placed += turnCountsIntoPlaces(place.firstCluster + placed);
      forEach(module.clusInModule, [&](std::uint32_t number, bool isInRange) {
        const std::uint32_t counter = counterOf(number, isInRange);
        const std::uint32_t row = warp::takePlace(rowCounters, counter);
        if (counter != warp::noKey) clusterOrder[row] = module.clusModuleStart + number;
      });
    }
  }

  /// Also points each cluster's nextPixel at its first pixel.
  __device__ void writeClusters() const {
    std::uint32_t pixelsBefore = place.firstDigi;
    forEach(module.clusInModule, [&](std::uint32_t i, bool isInRange) {
      const std::uint32_t hit = isInRange ? clusterOrder[place.firstCluster + i] : 0;
      const warp::PrefixSum sizes = warp::sum(isInRange ? input.clusters.size(hit) : 0);
      const std::uint32_t firstPixel = pixelsBefore + sizes.before;
      pixelsBefore += sizes.total;
      if (!isInRange) return;
      output.clusters.set(place.firstCluster + i,
                          detCluster(input.clusters, hit, module.clusModuleStart, place.rawId, firstPixel));
      nextPixel[hit] = firstPixel;
    });
  }

  __device__ void writeDigis() const {
    forEach(place.digis, [&](std::uint32_t i, bool isInRange) {
      const std::uint32_t row = isInRange ? digiOrder[place.firstDigi + i] : 0;
      const DetDigis::Row digi = detDigi(input.digis, row);
      const ClusterPixels::Row pixel = clusterPixel(input.digis, row);
      const std::uint32_t hit = isInRange ? module.clusModuleStart + input.digis.clus(row) : warp::noKey;
      const std::uint32_t pixelRow = warp::takePlace(nextPixel, hit);
      if (!isInRange) return;
      output.digis.set(place.firstDigi + i, digi);
      output.pixels.set(pixelRow, pixel);
    });
  }

  __device__ void writeBarycentres() const {
    const View<DetClusters> clusters = output.clusters.slice(place.firstCluster, module.clusInModule);
    forEach(clusters.rows(), [&](std::uint32_t i, bool isInRange) {
      if (!isInRange) return;
      const Moments moments = momentsOf(output.pixels.slice(clusters.firstPixel(i), clusters.size(i)));
      clusters.x(i) = moments.x();
      clusters.y(i) = moments.y();
    });
  }

  ClusteredDigis input;
  Outputs<View> output;
  ModuleClusters::Row module;
  ModulePlace place;

  // These are arrays of the whole event.
  const std::uint32_t* digiOrder;  ///< The input row of each output digi.
  std::uint32_t* clusterOrder;     ///< The hit of each output cluster.
  std::uint32_t* nextPixel;        ///< By hit.

  std::uint32_t* rowCounters;  ///< The warp's own rowsAtOnce counters in shared memory.
};

}  // namespace pixreco::detSets
