#pragma once

#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::detail {

template <template <class> class Holder>
struct HitTables {
  Holder<Hits> hits;
  Holder<HitLayers> layers;
  Holder<AzimuthBins> bins;
  Holder<AzimuthOrder> order;
};

inline std::uint32_t layerRows(const Geometry& geometry) { return geometry.layers() + 1; }
inline std::uint32_t binRows(const Geometry& geometry) { return geometry.layers() * AzimuthIndex::binsPerLayer + 1; }

constexpr const char* foreignClusters =
    "the clusters are not in the order of their modules, or in one that the geometry lacks";

void makeHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
              const HitTables<TableBuilder>& tables);

/// The hits and their order are laid out like the clusters already.
void makeHitsAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                   const HitTables<BatchView>& tables, cudaStream_t stream, gpu::ErrorFlag foreign = {});

}  // namespace pixreco::detail
