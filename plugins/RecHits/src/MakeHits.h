#pragma once

#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::detail {

/// The four outputs, as TableBuilders on the host or as BatchViews on the GPU.
template <template <class> class Holder>
struct HitTables {
  Holder<Hits> hits;
  Holder<HitLayers> layers;
  Holder<AzimuthBins> bins;
  Holder<AzimuthOrder> order;
};

inline std::uint32_t layerRows(const Geometry& geometry) { return geometry.layers() + 1; }
inline std::uint32_t binRows(const Geometry& geometry) { return geometry.layers() * AzimuthIndex::binsPerLayer + 1; }

// Clusters may come from a file or another plugin, so both back ends check them. These are the messages.
constexpr const char* foreignClusters =
    "the clusters are not in the order of their modules, or in one that the geometry lacks";
constexpr const char* malformedCluster =
    "a cluster does not lie within its module, or has an imbalance beyond 1; it may be of another geometry";

struct ClusterFaultFlags {
  gpu::ErrorFlag foreign;
  gpu::ErrorFlag malformed;
};

/// Throws std::invalid_argument with one of the messages above.
void makeHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
              const HitTables<TableBuilder>& tables);

/// The hits and their order must be laid out like the clusters.
void makeHitsAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                   const HitTables<BatchView>& tables, cudaStream_t stream, ClusterFaultFlags faults = {});

}  // namespace pixreco::detail
