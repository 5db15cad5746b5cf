// What both back ends add up over a cluster's pixels, and how a row of the cluster table follows from it.
#pragma once

#include <pixreco/DataFormats/Clusters.h>

#include "SortedPixels.h"

namespace pixreco::gpuClustering {

/// The charges of up to this many pixels always add up within a std::int32_t. More pixels need a std::int64_t.
constexpr std::uint32_t maxPixelsForSmallSums = 32767;

/// A cluster's first and last row, or column, with the charge that lies in each of the two.
template <class Sum>
struct AxisSums {
  int first = INT32_MAX;
  int last = -1;
  Sum firstCharge = 0;
  Sum lastCharge = 0;

  PIXRECO_INLINE void add(int position, int charge) {
    if (position < first) {
      first = position;
      firstCharge = 0;
    }
    if (position > last) {
      last = position;
      lastCharge = 0;
    }
    if (position == first) firstCharge += charge;
    if (position == last) lastCharge += charge;
  }

  // A double holds these sums exactly. Their quotient is rounded so finely that it never reaches the next whole number.
  PIXRECO_INLINE double difference() const { return static_cast<double>(lastCharge - firstCharge); }
  PIXRECO_INLINE double total() const {
    const double sum = static_cast<double>(firstCharge) + static_cast<double>(lastCharge);
    return sum > 1 ? sum : 1;
  }
  PIXRECO_INLINE float imbalance() const { return static_cast<float>(difference()) / static_cast<float>(total()); }
  PIXRECO_INLINE std::uint8_t eighths() const { return static_cast<int>(8 * __builtin_fabs(difference()) / total()); }
};

// A charge as the cluster table stores it, which saturates at the largest 32-bit number.
PIXRECO_INLINE std::uint32_t storedCharge(std::int32_t charge) { return charge; }
PIXRECO_INLINE std::uint32_t storedCharge(std::int64_t charge) { return charge < UINT32_MAX ? charge : UINT32_MAX; }

/// The pixels may be added in any order.
template <class Sum>
struct ClusterSums {
  AxisSums<Sum> x;
  AxisSums<Sum> y;
  Sum charge = 0;
  std::uint32_t size = 0;

  PIXRECO_INLINE void add(Key key, int pixelCharge) {
    x.add(rowOf(key), pixelCharge);
    y.add(columnOf(key), pixelCharge);
    charge += pixelCharge;
    ++size;
  }

  PIXRECO_INLINE Clusters::Row row(std::uint32_t module) const {
    return {.detectorIndex = static_cast<std::uint16_t>(module),
            .minRow = static_cast<std::uint16_t>(x.first),
            .maxRow = static_cast<std::uint16_t>(x.last),
            .minCol = static_cast<std::uint16_t>(y.first),
            .maxCol = static_cast<std::uint16_t>(y.last),
            .size = size,
            .charge = storedCharge(charge),
            .imbalanceX = x.imbalance(),
            .imbalanceY = y.imbalance(),
            .eighthsX = x.eighths(),
            .eighthsY = y.eighths()};
  }
};

/// Whether a cluster is kept.
template <class Sum>
PIXRECO_INLINE bool clusterChargeCut(Sum charge, std::int64_t leastCharge) {
  return charge >= leastCharge;
}

}  // namespace pixreco::gpuClustering
