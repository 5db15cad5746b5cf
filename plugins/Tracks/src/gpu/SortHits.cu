// Takes a batch's hits, and gives what the doublet cuts need of them by event, layer and azimuth.
//
// A block sorts one layer of one event, by counting in shared memory. The hits of a layer are consecutive rows, and
// the sorted hits take the same places.
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "DeviceSearch.h"

namespace pixreco::detail::tracking {
namespace {

constexpr std::uint32_t sortThreads = 512;

/// Where a layer begins among an event's hits. Even if the hits are out of order, the layers cover them without gaps.
__device__ std::uint32_t firstHitOfLayer(View<const Hits> hits, std::uint32_t layer, const Cuts& cuts) {
  if (layer == cuts.layerCount) return hits.rows();
  const std::uint32_t firstModule = cuts.firstModuleOfLayer[layer];
  return partitionPoint(hits.rows(), [&](std::uint32_t row) { return hits.detectorIndex(row) < firstModule; });
}

__global__ void __launch_bounds__(sortThreads)
    sortLayer(HitRows allHits, Cuts cuts, DeviceSortedHits sorted, WorkspaceError misplaced) {
  if (__syncthreads_or(*misplaced.overflow != 0)) return;
  const std::uint16_t layer = blockIdx.x;
  const std::uint16_t event = blockIdx.y;
  const View<const Hits> hits = allHits.all();

  __shared__ std::uint32_t bounds[2];
  __shared__ std::uint32_t nextInBin[binsPerLayer];
  if (threadIdx.x < 2)
    bounds[threadIdx.x] = allHits.begin(event) + firstHitOfLayer(allHits[event], layer + threadIdx.x, cuts);
  for (std::uint32_t bin = threadIdx.x; bin < binsPerLayer; bin += sortThreads) nextInBin[bin] = 0;
  __syncthreads();
  const std::uint32_t begin = bounds[0];
  const std::uint32_t end = bounds[1];

  for (std::uint32_t row = begin + threadIdx.x; row < end; row += sortThreads) {
    atomicAdd(&nextInBin[azimuthBin(hits.iphi(row))], 1);
  }
  __syncthreads();

  gpu::detail::blockScan<sortThreads>(
      binsPerLayer, [&](std::uint32_t bin) { return nextInBin[bin]; },
      [&](std::uint32_t bin, std::uint32_t hitsBefore) { nextInBin[bin] = begin + hitsBefore; });
  std::uint32_t* binStart = sorted.binsOf(event, layer);
  for (std::uint32_t bin = threadIdx.x; bin < binsPerLayer; bin += sortThreads) binStart[bin] = nextInBin[bin];
  if (threadIdx.x == 0) binStart[binsPerLayer] = end;
  __syncthreads();

  for (std::uint32_t row = begin + threadIdx.x; row < end; row += sortThreads) {
    const std::uint32_t module = hits.detectorIndex(row);
    const ModuleRole role = cuts.roles[min(module, cuts.moduleCount - 1)];
    if (module >= cuts.moduleCount || role.layer != layer) misplaced.raise();
    const std::uint32_t place = atomicAdd(&nextInBin[azimuthBin(hits.iphi(row))], 1);
    sorted.hits[place] = searchHit(hits, row, role);
    sorted.origins[place] = {row, event, layer};
  }
}

}  // namespace

DeviceSortedHits sortHits(DeviceWorkspace& work, HitRows hits, const Cuts& cuts) {
  const std::size_t binEntries = std::size_t{work.events()} * cuts.layerCount * DeviceSortedHits::entriesPerLayer;
  const DeviceSortedHits sorted = {.hits = work.array<SearchHit>(hits.capacity()).data(),
                                   .origins = work.array<HitOrigin>(hits.capacity()).data(),
                                   .binStart = work.array<std::uint32_t>(binEntries).data(),
                                   .layerCount = cuts.layerCount};
  gpu::launch(sortLayer, dim3(cuts.layerCount, work.events()), sortThreads, work.stream(), hits, cuts, sorted,
              work.error(misplacedHits));
  return sorted;
}

}  // namespace pixreco::detail::tracking
