#pragma once

#include <pixreco/DataFormats/Clusters.h>

#include "SortedPixels.h"

namespace pixreco::gpuClustering {

/// The most pixels whose charges always add up within a std::int32_t.
constexpr std::uint32_t maxPixelsForSmallSums = 32767;

/// A cluster's extent along one axis, with the charge at either end.
template <class Sum>
struct AxisSums {
  int first = 1 << 30, last = -1;
  Sum firstCharge = 0, lastCharge = 0;

  PIXRECO_INLINE void add(int position, int charge) {
    firstCharge = position < first ? charge : position == first ? firstCharge + charge : firstCharge;
    lastCharge = position > last ? charge : position == last ? lastCharge + charge : lastCharge;
    first = position < first ? position : first;
    last = position > last ? position : last;
  }

  // A double holds these sums exactly, and rounds a quotient of them too finely to reach the next whole number.
  PIXRECO_INLINE double difference() const { return static_cast<double>(lastCharge - firstCharge); }
  PIXRECO_INLINE double total() const {
    const double sum = static_cast<double>(firstCharge) + static_cast<double>(lastCharge);
    return sum > 1 ? sum : 1;
  }
  PIXRECO_INLINE float imbalance() const { return static_cast<float>(difference()) / static_cast<float>(total()); }
  PIXRECO_INLINE std::uint8_t eighths() const { return static_cast<int>(8 * __builtin_fabs(difference()) / total()); }
};

/// What is added up over a cluster's pixels, in any order.
template <class Sum>
struct ClusterSums {
  AxisSums<Sum> x, y;
  Sum charge = 0;
  std::uint32_t size = 0;

  PIXRECO_INLINE void add(Key key, int pixelCharge) {
    x.add(rowOf(key), pixelCharge);
    y.add(columnOf(key), pixelCharge);
    charge += pixelCharge;
    ++size;
  }

  PIXRECO_INLINE Clusters::Row row(std::uint32_t module) const {
    const auto narrow = [](auto value) { return static_cast<std::uint16_t>(value); };
    const auto saturated = static_cast<std::uint32_t>(sizeof(Sum) > 4 && charge >> 16 > UINT16_MAX ? -1 : charge);
    return {narrow(module), narrow(x.first), narrow(x.last), narrow(y.first), narrow(y.last), size,
            saturated,      x.imbalance(),   y.imbalance(),  x.eighths(),     y.eighths()};
  }
};

/// Whether a cluster is kept.
template <class Sum>
PIXRECO_INLINE bool clusterChargeCut(Sum charge, std::int64_t leastCharge) {
  return charge >= leastCharge;
}

}  // namespace pixreco::gpuClustering
