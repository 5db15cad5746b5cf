#pragma once

#include <stdexcept>
#include <tuple>

#include <pixreco/DataFormats/Hits.h>

namespace pixreco {

/// An event's hits with their index, on the host. A module takes them as one JointInput.
struct IndexedHits {
  using Tables = std::tuple<Hits, AzimuthBins, AzimuthOrder>;

  IndexedHits(View<const Hits> allHits, View<const AzimuthBins> bins, View<const AzimuthOrder> order)
      : hits(allHits), index{bins, order} {
    const std::uint32_t binnedHits = bins.rows() > 0 ? bins.start(bins.rows() - 1) : 0;
    if (binnedHits != hits.rows() || order.rows() != hits.rows())
      throw std::runtime_error("the azimuth index is that of another number of hits");
  }

  View<const Hits> hits;
  AzimuthIndex index;
};

}  // namespace pixreco
