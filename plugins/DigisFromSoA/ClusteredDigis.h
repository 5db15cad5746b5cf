// What both back ends share as they sort digis and clusters by detector: the input's checks, and the barycentres.
#pragma once

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/DetSets.h>
#include <pixreco/DataFormats/Digis.h>

namespace pixreco::detSets {

// The three input tables point into each other, and may come from a file. They belong together if:
//
//   1. The modules' ranges of clusters follow each other, and cover the table of clusters.
//   2. Each cluster lies in the range of its own module.
//   3. Each digi with `clus` >= 0 names a module, and a cluster that this module has.
//   4. Each cluster's size is the number of digis that name it, and is not 0.
//   5. The digis of one module have one detector id, which no other module has.
constexpr const char* mismatchedTables =
    "the digis, clusters and modules do not belong together; take all three from the same module of the same job";

/// One event's input.
struct ClusteredDigis {
  /// Rule 1, for one module. A table without modules must have no clusters, which rule 2 sees to.
  PIXRECO_INLINE bool isModuleInPlace(std::uint32_t module) const {
    if (module == 0 && modules.clusModuleStart(module) != 0) return false;
    const std::uint64_t end = std::uint64_t{modules.clusModuleStart(module)} + modules.clusInModule(module);
    const bool isLast = module + 1 == modules.rows();
    return end == (isLast ? clusters.rows() : modules.clusModuleStart(module + 1));
  }

  /// Rule 2, and the second half of rule 4.
  PIXRECO_INLINE bool isClusterInPlace(std::uint32_t hit) const {
    const std::uint32_t module = clusters.detectorIndex(hit);
    if (module >= modules.rows() || clusters.size(hit) == 0) return false;
    const std::uint32_t first = modules.clusModuleStart(module);
    return hit >= first && hit - first < modules.clusInModule(module);
  }

  View<const Digis> digis;
  View<const Clusters> clusters;  ///< A cluster's row is called `hit`, because its hit has the same row.
  View<const ModuleClusters> modules;
};

/// The sums from which a cluster's barycentre follows. They are integers, so the order of the pixels does not matter.
struct Moments {
  PIXRECO_INLINE void add(std::uint32_t row, std::uint32_t column, std::uint32_t pixelWeight) {
    weight += pixelWeight;
    ofRows += row * pixelWeight;
    ofColumns += column * pixelWeight;
  }

  PIXRECO_INLINE float x() const { return centre(ofRows); }
  PIXRECO_INLINE float y() const { return centre(ofColumns); }

  /// Pixel number p reaches from p to p + 1, so its centre is at p + 0.5.
  PIXRECO_INLINE float centre(std::int64_t moment) const {
    return static_cast<float>(static_cast<double>(moment) / static_cast<double>(weight) + 0.5);
  }

  std::int64_t weight = 0;
  std::int64_t ofRows = 0;
  std::int64_t ofColumns = 0;
};

/// The pixels are weighted by their charges. If none has any charge, all weigh the same.
PIXRECO_HOST_DEVICE inline Moments momentsOf(View<const ClusterPixels> pixels) {
  Moments moments;
  for (std::uint32_t i = 0; i < pixels.rows(); ++i) moments.add(pixels.row(i), pixels.column(i), pixels.charge(i));
  if (moments.weight > 0) return moments;
  for (std::uint32_t i = 0; i < pixels.rows(); ++i) moments.add(pixels.row(i), pixels.column(i), 1);
  return moments;
}

/// The three outputs, as Views, TableBuilders or BatchViews.
template <template <class> class Holder>
struct Outputs {
  Holder<DetDigis> digis;
  Holder<DetClusters> clusters;
  Holder<ClusterPixels> pixels;
};

}  // namespace pixreco::detSets
