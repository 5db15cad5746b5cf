#include <cuda/std/utility>

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "Hit.h"
#include "MakeHits.h"

namespace pixreco {
namespace {

using namespace gpu::detail;

constexpr std::uint32_t hitThreads = 256, indexThreads = 512;

/// A thread for each cluster of the batch.
template <Geometry::Sensors Kind>
__global__ void fillHits(const ModuleGeometry* modules, std::uint32_t moduleCount, BeamSpot beamSpot,
                         BatchView<const Clusters> input, BatchView<Hits> output, gpu::ErrorFlag foreign) {
  const View<const Clusters> clusters = input.all();
  const View<Hits> hits = output.all();
  const std::uint32_t i = blockIdx.x * hitThreads + threadIdx.x;
  if (i >= clusters.rows()) return;
  const Clusters::Row cluster = clusters[i];
  if (cluster.detectorIndex >= moduleCount) foreign.raise();
  if (i > 0 && cluster.detectorIndex < clusters.detectorIndex(i - 1)) {  // which is right only where an event begins
    const auto isBefore = [&](std::uint32_t event) { return input.begin(event) < i; };
    if (input.begin(detail::partitionPoint(input.events(), isBefore)) != i) foreign.raise();
  }
  const gpuPixelRecHits::Hit hit =
      gpuPixelRecHits::getHits<Kind>({cluster.minRow, cluster.maxRow, cluster.imbalanceX, cluster.eighthsX},
                                     {cluster.minCol, cluster.maxCol, cluster.imbalanceY, cluster.eighthsY},
                                     modules[min(std::uint32_t{cluster.detectorIndex}, moduleCount - 1)], beamSpot);
  hit.storeLengths(hits, i);
  hits.detectorIndex(i) = cluster.detectorIndex;
  hits.charge(i) = cluster.charge;
  hits.clusterSizeX(i) = hit.u.size;
  hits.clusterSizeY(i) = hit.v.size;
  hits.iphi(i) = hit.iphi;
}

/// The first hit from a module on. A whole warp searches, 32 places a step.
__device__ std::uint32_t firstHitFrom(View<const Hits> hits, std::uint32_t module) {
  std::uint32_t low = 0, high = hits.rows();
  while (low < high) {
    const std::uint32_t step = (high - low + warpLanes - 1) / warpLanes;
    const std::uint32_t probe = low + (threadIdx.x % warpLanes + 1) * step - 1;
    low += step * __popc(__ballot_sync(wholeWarp, probe < high && hits.detectorIndex(probe) < module));
    high = min(high, low + step - 1);
  }
  return low;
}

/// A block for each layer of each event. A counting sort, kept stable by giving each warp its own stretch of the
/// hits and its own counters.
__global__ void __launch_bounds__(indexThreads)
    indexHits(const std::uint32_t* layerStart, detail::HitTables<BatchView> tables) {
  constexpr std::uint32_t warps = indexThreads / warpLanes, bins = AzimuthIndex::binsPerLayer;
  const std::uint32_t layer = blockIdx.x, event = blockIdx.y, warp = threadIdx.x / warpLanes,
                      lane = threadIdx.x % warpLanes;
  const View<const Hits> hits = tables.hits[event];
  const bool isLast = layer + 1 == gridDim.x;

  __shared__ std::uint32_t next[warps][bins], bounds[2];
  if (warp < 2) {
    const std::uint32_t bound = warp == 1 && isLast ? hits.rows() : firstHitFrom(hits, layerStart[layer + warp]);
    if (lane == 0) bounds[warp] = bound;
  }
  for (std::uint32_t bin = lane; bin < bins; bin += warpLanes) next[warp][bin] = 0;
  __syncthreads();
  const std::uint32_t each = (bounds[1] - bounds[0] + warps - 1) / warps;
  const std::uint32_t begin = min(bounds[0] + warp * each, bounds[1]), end = min(begin + each, bounds[1]);
  for (std::uint32_t hit = begin + lane; hit < end; hit += warpLanes)
    atomicAdd(&next[warp][AzimuthIndex::binOf(hits.iphi(hit))], 1);
  __syncthreads();

  const std::uint32_t bin = threadIdx.x;
  std::uint32_t inBin = 0;
  for (std::uint32_t i = 0; bin < bins && i < warps; ++i) inBin += next[i][bin];
  std::uint32_t start = bounds[0] + RunningSum<indexThreads>().add(inBin);
  if (bin < bins || (bin == bins && isLast)) tables.bins[event].start(layer * bins + bin) = start;
  if (bin == 0 || (bin == 1 && isLast)) tables.layers[event].hitsLayerStart(layer + bin) = bounds[bin];
  for (std::uint32_t i = 0; bin < bins && i < warps; ++i) start += cuda::std::exchange(next[i][bin], start);
  __syncthreads();

  const View<AzimuthOrder> order = tables.order[event];
  for (std::uint32_t hit = begin + lane; hit - lane < end; hit += warpLanes) {
    const std::uint32_t own = hit < end ? AzimuthIndex::binOf(hits.iphi(hit)) : bins;
    const unsigned peers = __match_any_sync(wholeWarp, own), place = __popc(peers & lanesBelow());
    std::uint32_t first = 0;
    if (place == 0 && hit < end) first = atomicAdd(&next[warp][own], __popc(peers));
    first = __shfl_sync(wholeWarp, first, __ffs(peers) - 1);
    if (hit < end) order.hit(first + place) = hit;
    __syncwarp();
  }
}

}  // namespace

void detail::makeHitsAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                           const HitTables<BatchView>& tables, cudaStream_t stream, gpu::ErrorFlag foreign) {
  using enum Geometry::Sensors;
  gpu::launch(geometry.sensors() == Phase1 ? fillHits<Phase1> : fillHits<Uniform>,
              gpu::blocksFor(clusters.capacity(), hitThreads), hitThreads, stream, geometry.modules().device(),
              geometry.modules().size(), beamSpot, clusters, tables.hits, foreign);
  gpu::launch(indexHits, {geometry.layers(), clusters.events()}, indexThreads, stream, geometry.layerStart().device(),
              tables);
}

}  // namespace pixreco
