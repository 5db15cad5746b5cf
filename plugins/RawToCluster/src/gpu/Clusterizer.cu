// The GPU's clustering. It takes calibrated digis and the number of pixels in each module.
//
//     countModules     finds where each module begins in digiIndex, and cuts the event into tiles
//     groupByModule    fills digiIndex, which lists the digi rows module by module
//     clusterTiles     clusters each tile (Tile.cuh), and leaves its clusters in a staging table
//     countClusters    finds where each module's clusters begin
//     gatherClusters   moves the staged clusters to their rows
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>

#include "Pipeline.h"
#include "TileLink.cuh"
#include "TileSort.cuh"
#include "TileSums.cuh"
#include "TileThreshold.cuh"

namespace pixreco {
namespace gpuClustering {
namespace {

using namespace detail;
using gpu::detail::blockScan;

constexpr std::uint32_t rowThreads = 256;
constexpr std::uint32_t eventThreads = 1024;
constexpr std::uint32_t digisAtOnce = 4;

// digiIndex is cut into steps of equal length, and a tile has the modules that begin within one step. Its last module
// reaches beyond the step, but the tile nearly always still fits in shared memory.
//
//     steps:     |           |           |           |
//     modules:   [0  ][1][2     ][3 ][4][5     ][6]
//     tiles:     [ 0, 1, 2      ][ 3, 4, 5     ][6]
constexpr std::uint32_t tileCapacity = 1536;
constexpr std::uint32_t largeStep = 896;
static_assert(tileCapacity <= maxPixelsForSmallSums);

// A batch with few digis takes small steps, so that it still has enough tiles to fill the GPU.
constexpr std::uint32_t smallStep = 192;
constexpr std::uint32_t smallBatchDigis = 200'000;

/// The most shared memory that a multiprocessor has, by the table of compute capabilities in the CUDA guide.
constexpr int sharedKilobytesOf(int architecture) {
  if (architecture < 800) return 64;
  if (architecture == 800 || architecture == 870) return 164;
  if (architecture >= 900 && architecture < 1200) return 228;
  return 100;
}

/// The compiler limits the registers so that as many tiles can run on a multiprocessor as fit in its shared memory.
/// Beside its arrays, a tile needs a little for its prefix sums, and the system reserves 1 kB.
constexpr int tilesPerProcessorOf(int architecture) {
  constexpr int tileKilobytes = tileCapacity * TileMemory::wordsPerPixel * sizeof(std::uint32_t) / 1024 + 2;
  return sharedKilobytesOf(architecture) / tileKilobytes;
}

#ifdef __CUDA_ARCH__
constexpr int tilesPerProcessor = tilesPerProcessorOf(__CUDA_ARCH__);
#else
constexpr int tilesPerProcessor = 1;
#endif

struct TileRange {
  std::uint32_t event;
  // These three are positions in the event's part of digiIndex.
  std::uint32_t begin;
  std::uint32_t lastModuleBegin;
  std::uint32_t end;
  std::uint32_t firstModule;
  std::uint32_t clusters;
};

/// What the kernels share. The arrays with an entry for each digi are laid out like the digi table.
struct Clustering {
  /// Each event's tiles follow those of the event before, and it has one extra for a step that is not full.
  __device__ std::uint32_t firstTile(std::uint32_t event) const {
    return event == tables.digis.events() ? tileCount : firstDigi(event) / tileStep + event;
  }
  __device__ std::uint32_t firstDigi(std::uint32_t event) const { return tables.digis.begin(event); }

  ClusterSettings settings;
  ClusterTables tables;
  PerModule moduleStart;
  std::uint32_t tileStep;
  std::uint32_t tileCount;
  TileRange* tiles;
  std::uint32_t* digiIndex;
  std::uint32_t* largeTileMemory;  ///< The TileMemory of modules that do not fit in shared memory.
  View<Clusters> staged;           ///< A tile's clusters wait here, from the row of its first pixel on.
  std::uint32_t* clustersInEvent;
};

/// The modules that begin within one step. `start` has an entry for each module, and then the number of pixels.
__device__ TileRange tileOfStep(std::uint32_t event, const std::uint32_t* start, std::uint32_t modules,
                                std::uint32_t stepBegin, std::uint32_t stepEnd) {
  if (stepBegin >= start[modules]) return {event};
  const auto firstModuleFrom = [&](std::uint32_t pixel) {
    return partitionPoint(modules, [&](std::uint32_t module) { return start[module] < pixel; });
  };
  const std::uint32_t firstModule = firstModuleFrom(stepBegin);
  const std::uint32_t endModule = firstModuleFrom(stepEnd);
  return {.event = event,
          .begin = start[firstModule],
          .lastModuleBegin = start[endModule - 1],
          .end = start[endModule],
          .firstModule = firstModule};
}

/// Takes each module's number of pixels, and replaces it by the module's start in digiIndex. Gives the tiles and
/// nModules, and clears the counts of clusters. A block takes an event.
__global__ void __launch_bounds__(eventThreads) countModules(Clustering job) {
  const std::uint32_t event = blockIdx.x;
  const std::uint32_t modules = job.settings.modules;
  std::uint32_t* start = job.moduleStart[event];
  const View<ModuleClusters> clusters = job.tables.modules[event];
  std::uint32_t ownUsedModules = 0;
  const auto pixelsIn = [&](std::uint32_t module) { return module < modules ? start[module] : 0; };
  blockScan<eventThreads>(modules + 1, pixelsIn, [&](std::uint32_t module, std::uint32_t pixelsBefore) {
    if (pixelsIn(module) != 0) ++ownUsedModules;
    if (module < modules) clusters.clusInModule(module) = 0;
    start[module] = pixelsBefore;
  });
  gpu::detail::RunningSum<eventThreads> usedModules;
  usedModules.add(ownUsedModules);
  if (threadIdx.x == 0) {
    job.tables.counts[event].nModules(0) = usedModules.total();
    job.tables.rejected[event].value(0) = 0;
  }

  const std::uint32_t firstTile = job.firstTile(event);
  const std::uint32_t tiles = job.firstTile(event + 1) - firstTile;
  for (std::uint32_t tile = threadIdx.x; tile < tiles; tile += eventThreads) {
    job.tiles[firstTile + tile] = tileOfStep(event, start, modules, tile * job.tileStep, (tile + 1) * job.tileStep);
  }
}

/// Takes each digi's module and its place there, and gives digiIndex. The grid is (parts, events). A thread takes
/// several digis, and reads them all before it writes any, so that the reads overlap.
__global__ void groupByModule(Clustering job) {
  const std::uint32_t event = blockIdx.y;
  const View<Digis> digis = job.tables.digis[event];
  const std::uint32_t* moduleStart = job.moduleStart[event];
  std::uint32_t* digiIndex = job.digiIndex + job.firstDigi(event);
  constexpr std::uint32_t digisPerBlock = digisAtOnce * rowThreads;
  for (std::uint32_t first = blockIdx.x * digisPerBlock + threadIdx.x; first < digis.rows();
       first += gridDim.x * digisPerBlock) {
    const auto rowOfDigi = [&](std::uint32_t k) { return min(first + k * rowThreads, digis.rows() - 1); };
    bool isPixel[digisAtOnce];
    std::uint32_t places[digisAtOnce];
#pragma unroll
    for (std::uint32_t k = 0; k < digisAtOnce; ++k) {
      const std::uint32_t module = digis.moduleInd(rowOfDigi(k));
      isPixel[k] = module != invalidModuleId && first + k * rowThreads < digis.rows();
      places[k] = moduleStart[isPixel[k] ? module : 0] + digis.clus(rowOfDigi(k));
    }
#pragma unroll
    for (std::uint32_t k = 0; k < digisAtOnce; ++k) {
      if (isPixel[k]) digiIndex[places[k]] = rowOfDigi(k);
    }
  }
}

/// Returns the number of clusters that it has stored.
template <class Sum>
__device__ __forceinline__ std::uint32_t clusterTile(const Tile& tile, View<Clusters> output, std::uint32_t* rejected) {
  const bool distinct = TileSort(tile).run();
  if (!tile.settings.rules.areDefault()) TileThreshold(tile).run();
  const std::uint32_t* roots = TileLinks(tile, distinct).findClus();
  return TileSums<Sum>(tile, roots, distinct).run(output, rejected);
}

/// The kernel is compiled for each of these, so that a job does not pay for code and registers that it does not need.
enum class Extras { None, Morphing, All };

/// Takes digiIndex and the tiles. Gives the staged clusters, clusInModule and each digi's `clus`. A block takes a tile.
template <Extras Wanted>
__global__ void __launch_bounds__(tileThreads, tilesPerProcessor) clusterTiles(Clustering job) {
  const TileRange range = job.tiles[blockIdx.x];
  if (range.begin == range.end) return;
  ClusterSettings settings = job.settings;
  if (Wanted == Extras::None) settings.morphing = nullptr;
  if (Wanted != Extras::All) settings.rules = {};
  const std::uint32_t firstDigi = job.firstDigi(range.event);
  const TileEvent event{.digis = job.tables.digis[range.event],
                        .digiIndex = job.digiIndex + firstDigi,
                        .moduleStart = job.moduleStart[range.event],
                        .clusInModule = job.tables.modules[range.event].clusInModule().data()};
  std::uint32_t* rejected = &job.tables.rejected[range.event].value(0);

  // If the tile is too large, its last module is done separately. The others always fit, as they lie within a step.
  __shared__ std::uint32_t shared[tileCapacity * TileMemory::wordsPerPixel];
  std::uint32_t clusters = 0;
  std::uint32_t begin = range.begin;
  while (begin < range.end) {
    const bool takesTheRest = range.end - begin <= tileCapacity || begin == range.lastModuleBegin;
    const std::uint32_t size = (takesTheRest ? range.end : range.lastModuleBegin) - begin;
    const View<Clusters> staged = job.staged.slice(firstDigi + range.begin + clusters, size);
    if (size <= tileCapacity) {
      const Tile tile{TileMemory(shared, tileCapacity), settings, event, begin, size};
      clusters += clusterTile<std::int32_t>(tile, staged, rejected);
    } else {
      std::uint32_t* memory = job.largeTileMemory + std::size_t{firstDigi + begin} * TileMemory::wordsPerPixel;
      const Tile tile{TileMemory(memory, size), settings, event, begin, size};
      clusters += clusterTile<std::int64_t>(tile, staged, rejected);
    }
    begin += size;
    __syncthreads();
  }
  if (threadIdx.x == 0) job.tiles[blockIdx.x].clusters = clusters;
}

auto tileKernelFor(const ClusterSettings& settings) {
  if (!settings.rules.areDefault()) return clusterTiles<Extras::All>;
  return settings.morphing != nullptr ? clusterTiles<Extras::Morphing> : clusterTiles<Extras::None>;
}

/// Takes clusInModule. Gives clusModuleStart, nDigis and nClusters. A block takes an event.
__global__ void __launch_bounds__(eventThreads) countClusters(Clustering job) {
  const std::uint32_t event = blockIdx.x;
  const View<ModuleClusters> modules = job.tables.modules[event];
  const std::uint32_t clusters = blockScan<eventThreads>(
      modules.rows(), [&](std::uint32_t module) { return modules.clusInModule(module); },
      [&](std::uint32_t module, std::uint32_t before) { modules.clusModuleStart(module) = before; });
  if (threadIdx.x != 0) return;
  job.tables.counts[event].nDigis(0) = job.tables.digis[event].rows();
  job.tables.counts[event].nClusters(0) = clusters;
  job.clustersInEvent[event] = clusters;
}

/// If the clusters do not fit, their table is empty until the batch runs again. Later kernels run before that, so
/// nothing may lead them to a cluster.
__device__ void withdrawClusters(const Clustering& job, const TileRange& tile, bool isFirstOfEvent) {
  const View<Digis> digis = job.tables.digis[tile.event];
  const std::uint32_t* digiIndex = job.digiIndex + job.firstDigi(tile.event);
  for (std::uint32_t i = tile.begin + threadIdx.x; i < tile.end; i += rowThreads) {
    digis.moduleInd(digiIndex[i]) = invalidModuleId;
    digis.clus(digiIndex[i]) = invalidClusterId;
  }
  if (!isFirstOfEvent) return;
  const View<ModuleClusters> modules = job.tables.modules[tile.event];
  for (std::uint32_t module = threadIdx.x; module < modules.rows(); module += rowThreads) modules.set(module, {});
  if (threadIdx.x == 0) job.tables.counts[tile.event].nClusters(0) = 0;
}

/// Takes the staged clusters, and gives the table of clusters, which has no gaps between the tiles. A block takes a
/// tile, and a thread takes a cluster.
__global__ void gatherClusters(Clustering job) {
  const TileRange tile = job.tiles[blockIdx.x];
  const bool isFirstOfEvent = blockIdx.x == job.firstTile(tile.event);
  const Placement place =
      placeRows(job.tables.clusters, job.clustersInEvent, tile.event, isFirstOfEvent && threadIdx.x == 0);
  if (!place.fits) {
    withdrawClusters(job, tile, isFirstOfEvent);
    return;
  }
  if (tile.clusters == 0) return;
  const View<Clusters> staged = job.staged.slice(job.firstDigi(tile.event) + tile.begin, tile.clusters);
  const std::uint32_t firstInEvent = job.tables.modules[tile.event].clusModuleStart(tile.firstModule);
  const View<Clusters> clusters = job.tables.clusters.from(place.first + firstInEvent);
  for (std::uint32_t i = threadIdx.x; i < tile.clusters; i += rowThreads) clusters.set(i, staged[i]);
}

}  // namespace
}  // namespace gpuClustering

const std::uint32_t* detail::clusterizeAsync(const ClusterSettings& settings, PerModule pixelsInModule,
                                             const ClusterTables& tables, GpuContext context) {
  using namespace gpuClustering;
  const std::uint32_t events = tables.digis.events();
  const std::uint32_t digis = tables.digis.capacity();
  const std::uint32_t tileStep = digis < smallBatchDigis ? smallStep : largeStep;
  const std::uint32_t tiles = digis / tileStep + events;
  Arena& arena = context.arena;
  const Extent staging{
      .data = arena.array<std::byte>(digis * Clusters::info.rowBytes()), .capacity = digis, .rows = digis};
  const Clustering job{.settings = settings,
                       .tables = tables,
                       .moduleStart = pixelsInModule,
                       .tileStep = tileStep,
                       .tileCount = tiles,
                       .tiles = arena.array<TileRange>(tiles),
                       .digiIndex = arena.array<std::uint32_t>(digis),
                       .largeTileMemory = arena.array<std::uint32_t>(std::size_t{digis} * TileMemory::wordsPerPixel),
                       .staged = View<Clusters>(staging),
                       .clustersInEvent = arena.array<std::uint32_t>(events)};
  const std::uint32_t partsOfEvent = gpu::blocksFor(digis / events, digisAtOnce * rowThreads);
  gpu::launch(countModules, events, eventThreads, context.stream, job);
  gpu::launch(groupByModule, {partsOfEvent, events}, rowThreads, context.stream, job);
  gpu::launch(tileKernelFor(settings), tiles, tileThreads, context.stream, job);
  gpu::launch(countClusters, events, eventThreads, context.stream, job);
  gpu::launch(gatherClusters, tiles, rowThreads, context.stream, job);
  return job.digiIndex;
}

}  // namespace pixreco
