// The GPU's stages, for a batch of events. Each enqueues its kernels and returns.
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
  Arena& arena;  ///< of device memory, for what the kernels pass on to each other
};

/// For each event, a number for each module and one more.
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
  bool regional;
};

// The first stage makes calibrated digis and returns the number of pixels in each module. A pixel's `clus` is, for
// now, its place among those of its module.

/// Lays out the digis and the errors.
PerModule unpackAsync(const Phase1Settings& settings, const RawBatch& raw, BatchView<Digis> digis,
                      BatchView<FedErrors> errors, GpuContext context);

/// The digis are laid out like the pixels already. Lays out the errors.
PerModule calibrateAsync(const Phase2Settings& settings, BatchView<const Pixels> pixels, BatchView<Digis> digis,
                         BatchView<FedErrors> errors, GpuContext context);

struct ClusterTables {
  BatchView<Digis> digis;
  BatchView<Clusters> clusters;  ///< laid out by the kernels
  BatchView<ModuleClusters> modules;
  BatchView<Counts> counts;
};

/// Gives each digi its cluster, or removes it. `pixelsInModule` becomes where each module begins in the array that
/// is returned, which lists each event's digi rows module by module.
const std::uint32_t* clusterizeAsync(const ClusterSettings& settings, PerModule pixelsInModule,
                                     const ClusterTables& tables, GpuContext context);

/// The arrays of SiPixelClustersCUDA that have these names.
struct ModuleLists {
  std::uint32_t *moduleId, *moduleStart, *digiIndex;
};

/// Fills them for the first event, from what clusterizeAsync has left.
void listModulesAsync(PerModule moduleStart, const std::uint32_t* digiIndex, ModuleLists lists, cudaStream_t stream);

}  // namespace pixreco::detail
