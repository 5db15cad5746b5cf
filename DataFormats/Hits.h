#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// A hit is the position of a cluster. There is one for each cluster, in the same order.
PIXRECO_TABLE(Hits,
              (std::uint16_t, detectorIndex, "", "Module index"),
              (std::int16_t, clusterSizeX, "pixel/8", "Size along the rows; negative on the module's edge"),
              (std::int16_t, clusterSizeY, "pixel/8", "Size along the columns; negative on the module's edge"),
              (std::int16_t, iphi, "pi/32768", "Azimuth"),
              (std::uint32_t, charge, "e", "Cluster charge"),
              (float, xLocal, "cm", "Position in the module, along the rows"),
              (float, yLocal, "cm", "Position in the module, along the columns"),
              (float, xerrLocal, "cm^2", "Variance of xLocal"),
              (float, yerrLocal, "cm^2", "Variance of yLocal"),
              (float, xGlobal, "cm", "x from the beam spot"),
              (float, yGlobal, "cm", "y from the beam spot"),
              (float, zGlobal, "cm", "z from the beam spot"),
              (float, rGlobal, "cm", "Distance from the beam line"));

/// One row for each layer, and one more with the number of hits.
PIXRECO_TABLE(HitLayers, (std::uint32_t, hitsLayerStart, "", "Where the layer's hits begin"));

/// Each layer is cut into 128 bins of azimuth. The table has a row for each bin, and one more with the number of hits.
PIXRECO_TABLE(AzimuthBins, (std::uint32_t, start, "", "Where the bin begins in the azimuth order"));

/// The event's hits, ordered by layer, then by azimuth bin, and then by their row.
PIXRECO_TABLE(AzimuthOrder, (std::uint32_t, hit, "", "Row of the hit in its event"));

/// Finds an event's hits by layer and azimuth, on the host or the GPU.
struct AzimuthIndex {
  static constexpr std::uint32_t binsPerLayer = 128;
  static constexpr std::uint32_t binWidth = 65536 / binsPerLayer;

  View<const AzimuthBins> bins;
  View<const AzimuthOrder> order;

  PIXRECO_INLINE static std::uint32_t binOf(std::int16_t iphi) { return static_cast<std::uint16_t>(iphi) / binWidth; }

  PIXRECO_INLINE std::uint32_t layers() const { return bins.rows() / binsPerLayer; }

  /// `hit` must be a row of the event's hits.
  PIXRECO_INLINE std::uint32_t layerOf(std::uint32_t hit) const {
    std::uint32_t layer = 0;
    while (bins.start(std::size_t{layer + 1} * binsPerLayer) <= hit) ++layer;
    return layer;
  }

  /// Calls use(hit) for each of a layer's hits whose iphi is within `window` of `iphi`, in a fixed order.
  template <class Use>
  PIXRECO_HOST_DEVICE void forEachNear(View<const Hits> hits, std::uint32_t layer, std::int16_t iphi,
                                       std::uint16_t window, Use use) const {
    // A full turn is 65536 units, so converting to 16 bits wraps an angle around.
    const auto lowest = static_cast<std::uint16_t>(iphi - window);
    const std::uint32_t firstBin = lowest / binWidth;
    const std::uint32_t binsInWindow = (lowest % binWidth + 2U * window) / binWidth + 1;
    for (std::uint32_t step = 0; step < binsInWindow && step < binsPerLayer; ++step) {
      const std::uint32_t bin = layer * binsPerLayer + (firstBin + step) % binsPerLayer;
      for (std::uint32_t i = bins.start(bin); i < bins.start(bin + 1); ++i) {
        const std::uint32_t hit = order.hit(i);
        const int distance = static_cast<std::int16_t>(hits.iphi(hit) - iphi);
        if (-window <= distance && distance <= window) use(hit);
      }
    }
  }
};

}  // namespace pixreco
