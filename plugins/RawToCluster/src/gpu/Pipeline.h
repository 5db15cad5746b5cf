// The GPU's stages, for a batch of events. Each function enqueues its kernels and returns.
//
//     raw data       -> unpackAsync    -+
//     pixels         -> calibrateAsync -+-> calibrated digis -> clusterizeAsync -> clusters
//     stored digis   -> restoreAsync   -+
#pragma once

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/Region.h>
#include <pixreco/DataFormats/table/BatchView.h>

#include "../Settings.h"

namespace pixreco::detail {

struct GpuContext {
  cudaStream_t stream;
  Arena& arena;  ///< Device memory for what the kernels pass on to each other.
};

/// An array for each event, which has a number for each module and one more at the end.
struct PerModule {
  PerModule(Arena& arena, std::uint32_t events, std::uint32_t modules)
      : data(arena.array<std::uint32_t>(std::size_t{events} * (modules + 1))), stride(modules + 1) {}

  PIXRECO_INLINE std::uint32_t* operator[](std::uint32_t event) const { return data + std::size_t{event} * stride; }

  std::uint32_t* data;
  std::uint32_t stride;
};

struct RawBatch {
  BatchView<const FedFragments> fragments;
  BatchView<const FedBytes> bytes;
  BatchView<const Region> region;
  bool regional;                    ///< If it is false, all modules are unpacked.
  gpu::ErrorFlag invalidFragments;  ///< It is raised for an invalidFragmentTable.
};

/// The flags to raise for each DigiFault.
struct DigiFaultFlags {
  gpu::ErrorFlag notInGeometry;
  gpu::ErrorFlag contradictsPdigi;
};

// Each of the next three functions makes calibrated digis, and returns the number of pixels in each module. Until the
// clustering, a pixel's `clus` holds its place among the pixels of its module.

/// It lays out the digis and the errors.
PerModule unpackAsync(const Phase1Settings& settings, const RawBatch& raw, BatchView<Digis> digis,
                      BatchView<FedErrors> errors, GpuContext context);

/// The digis must be laid out like the pixels. It lays out the errors.
PerModule calibrateAsync(const Phase2Settings& settings, BatchView<const Pixels> pixels, BatchView<Digis> digis,
                         BatchView<FedErrors> errors, GpuContext context);

/// The digis must be laid out like the stored ones.
PerModule restoreAsync(const ReclusterSettings& settings, BatchView<const Digis> stored, BatchView<Digis> digis,
                       DigiFaultFlags faults, GpuContext context);

struct ClusterTables {
  BatchView<Digis> digis;
  BatchView<Clusters> clusters;  ///< The kernels lay this table out.
  BatchView<ModuleClusters> modules;
  BatchView<Counts> counts;
  BatchView<Scalar<std::uint32_t>> rejected;  ///< The number of clusters that fail the charge cut.
};

/// Gives each digi its cluster, or removes it. Returns the digi index, which lists each event's digi rows module by
/// module. `pixelsInModule` is overwritten with where each module begins in that list.
const std::uint32_t* clusterizeAsync(const ClusterSettings& settings, PerModule pixelsInModule,
                                     const ClusterTables& tables, GpuContext context);

/// The arrays of SiPixelClustersCUDA that have these names.
struct ModuleLists {
  std::uint32_t* moduleId;
  std::uint32_t* moduleStart;
  std::uint32_t* digiIndex;
};

/// Fills those arrays for the first event, from what clusterizeAsync has left.
void listModulesAsync(PerModule moduleStart, const std::uint32_t* digiIndex, ModuleLists lists, cudaStream_t stream);

}  // namespace pixreco::detail
