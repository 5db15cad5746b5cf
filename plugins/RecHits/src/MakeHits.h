#pragma once

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

#include "CentreOfGravity.h"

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
constexpr const char* foreignDigis = "the digis are not those of the clusters";

struct ClusterFaultFlags {
  gpu::ErrorFlag foreign;
  gpu::ErrorFlag malformed;
  gpu::ErrorFlag foreignDigis = {};
};

// The steps on the host. The first three throw std::invalid_argument with one of the messages above.

/// Checks that the clusters' modules ascend and are all in the geometry.
void checkModules(std::span<const std::uint16_t> modules, const Geometry& geometry);

/// Fills a row for each cluster, by the generic method.
void fillGenericHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                     View<Hits> hits);

/// Fills a row for each cluster, at its centre of gravity. The clusters' modules must have been checked. The vector
/// code reads up to HostStorage::spareRows centres past the end.
void fillHitsAtCentres(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                       const gpuPixelRecHits::Centre* centres, View<Hits> hits);

void fillIndex(const Geometry& geometry, View<const Hits> hits, TableBuilder<HitLayers> layerTable,
               TableBuilder<AzimuthBins> binTable, TableBuilder<AzimuthOrder> orderTable);

/// The hits and their order must be laid out like the clusters.
void makeHitsAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                   const HitTables<BatchView>& tables, cudaStream_t stream, ClusterFaultFlags faults = {});

/// The same, with each hit at its cluster's centre of gravity.
void makeCentresAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                      BatchView<const Digis> digis, const HitTables<BatchView>& tables, Arena& arena,
                      cudaStream_t stream, ClusterFaultFlags faults);

}  // namespace pixreco::detail
