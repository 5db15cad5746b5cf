
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>

#include "Pipeline.h"
#include "Tile.cuh"

namespace pixreco {
namespace gpuClustering {
namespace {

using namespace detail;
using namespace gpu::detail;

constexpr std::uint32_t threads = 256, eventThreads = 1024;

/// A tile has the modules that begin within one step of pixels. The last of them reaches beyond, and nearly always
/// still fits in shared memory. A small batch takes small steps, so that it too fills the GPU.
constexpr std::uint32_t largeStep = 896, smallStep = 192, smallBatch = 200'000, tileCapacity = 1536;

// As many as fit in a multiprocessor's shared memory, so that registers are not the limit. Turing has far less.
#if __CUDA_ARCH__ >= 800
constexpr int tilesPerProcessor = 5;
#else
constexpr int tilesPerProcessor = 1;
#endif
static_assert(tileCapacity <= maxPixelsForSmallSums);

/// Positions are in the event's part of digiIndex.
struct TileRange {
  std::uint32_t event, begin, lastModuleBegin, end;
  std::uint32_t firstModule, clusters;
};

struct Clustering {
  /// Each event's tiles follow those of the last, with room for one that is not full.
  __device__ std::uint32_t firstTile(std::uint32_t event) const {
    return event == tables.digis.events() ? tileCount : tables.digis.begin(event) / tileStep + event;
  }

  ClusterSettings settings;
  ClusterTables tables;
  PerModule moduleStart;
  std::uint32_t tileStep, tileCount;
  TileRange* tiles;
  std::uint32_t* digiIndex;
  std::uint32_t* outsizeMemory;
  View<Clusters> staged;  // a tile's clusters wait here, from the row of its first pixel on
  std::uint32_t* clustersInEvent;
};

/// A block for each event. Turns the modules' pixel counts into their starts, and cuts the event into tiles.
__global__ void __launch_bounds__(eventThreads) countModules(Clustering job) {
  const std::uint32_t event = blockIdx.x, modules = job.settings.modules;
  std::uint32_t* start = job.moduleStart[event];
  const View<ModuleClusters> clusters = job.tables.modules[event];
  std::uint32_t used = 0;
  const std::uint32_t pixels = blockScan<eventThreads>(
      modules + 1, [&](std::uint32_t module) { return module < modules ? start[module] : 0; },
      [&](std::uint32_t module, std::uint32_t before) {
        if (module < modules) {
          used += start[module] != 0;
          clusters.clusInModule(module) = 0;
        }
        start[module] = before;
      });
  RunningSum<eventThreads> usedModules;
  usedModules.add(used);
  if (threadIdx.x == 0) job.tables.counts[event].nModules(0) = usedModules.total();

  const std::uint32_t firstTile = job.firstTile(event), tileStep = job.tileStep;
  for (std::uint32_t tile = threadIdx.x; firstTile + tile < job.firstTile(event + 1); tile += eventThreads) {
    const auto firstModuleFrom = [&](std::uint32_t pixel) {
      return partitionPoint(modules, [&](std::uint32_t module) { return start[module] < pixel; });
    };
    TileRange range{event};
    if (tile * tileStep < pixels) {
      const std::uint32_t first = firstModuleFrom(tile * tileStep), end = firstModuleFrom((tile + 1) * tileStep);
      range = {event, start[first], start[end - 1], start[end], first};
    }
    job.tiles[firstTile + tile] = range;
  }
}

/// A grid of (parts, events), a thread for each digi.
__global__ void groupByModule(Clustering job) {
  const std::uint32_t event = blockIdx.y;
  const View<Digis> digis = job.tables.digis[event];
  std::uint32_t* digiIndex = job.digiIndex + job.tables.digis.begin(event);
  for (std::uint32_t i = blockIdx.x * threads + threadIdx.x; i < digis.rows(); i += gridDim.x * threads) {
    const std::uint32_t module = digis.moduleInd(i), place = digis.clus(i);
    if (module != invalidModuleId) digiIndex[job.moduleStart[event][module] + place] = i;
  }
}

/// A block for each tile.
template <bool Morphing>
__global__ void __launch_bounds__(tileThreads, tilesPerProcessor) clusterTiles(Clustering job) {
  const TileRange range = job.tiles[blockIdx.x];
  if (range.begin == range.end) return;
  ClusterSettings settings = job.settings;
  if (!Morphing) settings.morphing = nullptr;  // lets the compiler drop that code, and the registers that it takes
  const std::uint32_t firstDigi = job.tables.digis.begin(range.event);
  const TileEvent event{job.tables.digis[range.event], job.digiIndex + firstDigi, job.moduleStart[range.event],
                        job.tables.modules[range.event].clusInModule().data()};

  __shared__ std::uint32_t shared[tileCapacity * TileMemory::wordsPerPixel];
  std::uint32_t clusters = 0;
  for (std::uint32_t begin = range.begin, end; begin < range.end; begin = end) {
    end = range.end - begin <= tileCapacity || begin == range.lastModuleBegin ? range.end : range.lastModuleBegin;
    const std::uint32_t size = end - begin;
    const View<Clusters> staged = job.staged.slice(firstDigi + range.begin + clusters, 0);
    if (size <= tileCapacity) {
      clusters += Tile<std::int32_t>(settings, event, begin, size, {shared, tileCapacity}).run(staged);
    } else {
      std::uint32_t* memory = job.outsizeMemory + std::size_t{firstDigi + begin} * TileMemory::wordsPerPixel;
      clusters += Tile<std::int64_t>(settings, event, begin, size, {memory, size}).run(staged);
    }
    __syncthreads();
  }
  if (threadIdx.x == 0) job.tiles[blockIdx.x].clusters = clusters;
}

/// A block for each event.
__global__ void __launch_bounds__(eventThreads) countClusters(Clustering job) {
  const std::uint32_t event = blockIdx.x;
  const View<ModuleClusters> modules = job.tables.modules[event];
  const std::uint32_t clusters = blockScan<eventThreads>(
      modules.rows(), [&](std::uint32_t module) { return modules.clusInModule(module); },
      [&](std::uint32_t module, std::uint32_t before) { modules.clusModuleStart(module) = before; });
  if (threadIdx.x != 0) return;
  job.tables.counts[event].nDigis(0) = job.tables.digis[event].rows();
  job.tables.counts[event].nClusters(0) = job.clustersInEvent[event] = clusters;
}

/// The clusters do not fit, so their table is empty until the batch is run again. Later kernels run meanwhile, and
/// nothing may lead them to a cluster.
__device__ void withdrawClusters(const Clustering& job, const TileRange& tile, bool isFirstOfEvent) {
  const View<Digis> digis = job.tables.digis[tile.event];
  const std::uint32_t* digiIndex = job.digiIndex + job.tables.digis.begin(tile.event);
  for (std::uint32_t i = tile.begin + threadIdx.x; i < tile.end; i += threads) {
    digis.moduleInd(digiIndex[i]) = invalidModuleId;
    digis.clus(digiIndex[i]) = invalidClusterId;
  }
  if (!isFirstOfEvent) return;
  for (std::uint32_t i = threadIdx.x; i < job.settings.modules; i += threads) job.tables.modules[tile.event].set(i, {});
  if (threadIdx.x == 0) job.tables.counts[tile.event].nClusters(0) = 0;
}

/// A block for each tile. Closes the gaps between the staged clusters.
__global__ void gatherClusters(Clustering job) {
  const TileRange tile = job.tiles[blockIdx.x];
  const bool isFirstOfEvent = blockIdx.x == job.firstTile(tile.event);
  const Placement place =
      placeRows(job.tables.clusters, job.clustersInEvent, tile.event, isFirstOfEvent && threadIdx.x == 0);
  if (!place.fits) return withdrawClusters(job, tile, isFirstOfEvent);
  if (tile.clusters == 0) return;
  const View<Clusters> staged = job.staged.slice(job.tables.digis.begin(tile.event) + tile.begin, tile.clusters);
  const View<Clusters> clusters =
      job.tables.clusters.from(place.first + job.tables.modules[tile.event].clusModuleStart(tile.firstModule));
  for (std::uint32_t i = threadIdx.x; i < tile.clusters; i += threads) clusters.set(i, staged[i]);
}

__global__ void __launch_bounds__(eventThreads)
    listModules(PerModule moduleStart, const std::uint32_t* digiIndex, ModuleLists lists) {
  const std::uint32_t* start = moduleStart[0];
  const std::uint32_t modules = moduleStart.stride - 1;
  const auto isUsed = [&](std::uint32_t module) { return start[module + 1] != start[module]; };
  const std::uint32_t used = blockScan<eventThreads>(modules, isUsed, [&](std::uint32_t module, std::uint32_t before) {
    if (!isUsed(module)) return;
    lists.moduleId[before] = module;
    lists.moduleStart[before] = start[module];
  });
  if (threadIdx.x == 0) lists.moduleStart[used] = start[modules];
  for (std::uint32_t i = threadIdx.x; i < start[modules]; i += eventThreads) lists.digiIndex[i] = digiIndex[i];
}

}  // namespace
}  // namespace gpuClustering

const std::uint32_t* detail::clusterizeAsync(const ClusterSettings& settings, PerModule pixelsInModule,
                                             const ClusterTables& tables, GpuContext context) {
  using namespace gpuClustering;
  const std::uint32_t events = tables.digis.events(), digis = tables.digis.capacity();
  const std::uint32_t tileStep = digis < smallBatch ? smallStep : largeStep, tiles = digis / tileStep + events;
  Arena& arena = context.arena;
  const Clustering job{settings,
                       tables,
                       pixelsInModule,
                       tileStep,
                       tiles,
                       arena.array<TileRange>(tiles),
                       arena.array<std::uint32_t>(digis),
                       arena.array<std::uint32_t>(std::size_t{digis} * TileMemory::wordsPerPixel),
                       View<Clusters>({arena.array<std::byte>(digis * Clusters::info.rowBytes()), digis}),
                       arena.array<std::uint32_t>(events)};
  gpu::launch(countModules, events, eventThreads, context.stream, job);
  gpu::launch(groupByModule, {gpu::blocksFor(digis / events, 2 * threads), events}, threads, context.stream, job);
  gpu::launch(settings.morphing != nullptr ? clusterTiles<true> : clusterTiles<false>, tiles, tileThreads,
              context.stream, job);
  gpu::launch(countClusters, events, eventThreads, context.stream, job);
  gpu::launch(gatherClusters, tiles, threads, context.stream, job);
  return job.digiIndex;
}

void detail::listModulesAsync(PerModule moduleStart, const std::uint32_t* digiIndex, ModuleLists lists,
                              cudaStream_t stream) {
  gpu::launch(gpuClustering::listModules, 1, gpuClustering::eventThreads, stream, moduleStart, digiIndex, lists);
}

}  // namespace pixreco
