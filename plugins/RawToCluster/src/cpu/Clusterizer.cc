// The CPU's clustering. It takes an event's calibrated digis, and gives the clusters and each digi's cluster number.
//
//     the event:    Group-inl.h  finds each module's digis
//     each chunk:   Sort-inl.h   sorts the pixels
//                   Link-inl.h   joins those that touch
//                   Sum-inl.h    sums, cuts and stores the clusters
#include "Clusterizer.h"

#include <algorithm>
#include <numeric>

#include "../Morphing.h"
#include "Trees.h"
#include "Workspace.h"

// Highway includes this file again for each instruction set, and picks one version when the program starts.
// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "RawToCluster/src/cpu/Clusterizer.cc"
#include <hwy/foreach_target.h>
#include "Group-inl.h"
#include "Sort-inl.h"
#include "Link-inl.h"
#include "Sum-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {
namespace {

/// Takes modules from `firstModule` on until they have enough pixels.
Chunk chunkFrom(std::uint32_t firstModule, std::uint32_t modules, const std::uint32_t* pixelsInModule) {
  Chunk chunk{.firstModule = firstModule, .endModule = firstModule, .pixels = 0};
  const std::uint32_t limit = std::min(modules, firstModule + Chunk::maxModules);
  while (chunk.endModule < limit && chunk.pixels < Chunk::usualPixels) {
    chunk.pixels += pixelsInModule[chunk.endModule];
    ++chunk.endModule;
  }
  return chunk;
}

void removeDigisWithoutCluster(View<Digis> digis) {
  const std::size_t rows = digis.rows();
#pragma omp simd
  for (std::size_t i = 0; i < rows; ++i) {
    digis.moduleInd(i) = digis.clus(i) == invalidClusterId ? invalidModuleId : digis.moduleInd(i);
  }
}

}  // namespace

EventCounts clusterize(ClusterWorkspace& work, const ClusterSettings& settings, View<Digis> digis,
                       TableBuilder<Clusters> clusters, View<ModuleClusters> modules) {
  const std::uint32_t modulesWithPixels = countModules(work, digis, settings.modules);
  const std::span<std::uint32_t> clusInModule = modules.clusInModule();
  std::ranges::fill(clusInModule, 0);

  std::uint32_t clustersBeforeCut = 0;
  std::uint32_t nextModule = 0;
  while (nextModule < settings.modules) {
    Chunk chunk = chunkFrom(nextModule, settings.modules, work.pixelsInModule.data());
    nextModule = chunk.endModule;
    if (chunk.pixels == 0) continue;
    gatherPixels(work, chunk, digis);
    sortPixels(work, chunk, settings.shapes);
    findClus(work, chunk, settings, digis);
    clustersBeforeCut += sumAndCut(work, chunk, Numbering(settings, chunk, modules), digis, clusters);
  }

  removeDigisWithoutCluster(digis);
  std::exclusive_scan(clusInModule.begin(), clusInModule.end(), modules.clusModuleStart().begin(), 0U);
  return {.counts = {modulesWithPixels, digis.rows(), clusters.rows()},
          .rejected = clustersBeforeCut - clusters.rows()};
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail {

HWY_EXPORT(clusterize);

HostClusterizer::HostClusterizer() : workspace_(std::make_shared<ClusterWorkspace>()) {}

EventCounts HostClusterizer::run(const ClusterSettings& settings, View<Digis> digis, TableBuilder<Clusters> clusters,
                                 TableBuilder<ModuleClusters> modules) {
  return HWY_DYNAMIC_DISPATCH(clusterize)(*workspace_, settings, digis, clusters, modules.resize(settings.modules));
}

}  // namespace pixreco::detail
#endif
