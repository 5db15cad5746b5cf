// The GPU's hits.
//
//     sumPixels   adds up each cluster's pixels, only for the centre of gravity
//     fillHits    turns each cluster into a hit
//     indexHits   finds where each layer begins, and sorts each layer's hits into azimuth bins
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "../../common/Warp.cuh"
#include "CentreOfGravity.h"
#include "MakeHits.h"

namespace pixreco {
namespace {

using gpuPixelRecHits::Moments;

constexpr std::uint32_t hitThreads = 256;
constexpr std::uint32_t indexThreads = 512;
constexpr std::uint32_t indexWarps = indexThreads / warp::lanes;
constexpr std::uint32_t binsPerLayer = AzimuthIndex::binsPerLayer;

/// Whether a row of all() is the first of an event.
__device__ bool beginsAnEvent(BatchView<const Clusters> clusters, std::uint32_t row) {
  const auto beginsEarlier = [&](std::uint32_t event) { return clusters.begin(event) < row; };
  return clusters.begin(detail::partitionPoint(clusters.events(), beginsEarlier)) == row;
}

/// Takes the digis, and adds each to the moments of its cluster. The grid is (parts, events), and a thread takes a
/// digi.
template <Geometry::Sensors Kind>
__global__ void sumPixels(BatchView<const Digis> allDigis, BatchView<const Clusters> allClusters, Moments* moments,
                          gpu::ErrorFlag foreignDigis) {
  using namespace gpuPixelRecHits;
  const std::uint32_t event = blockIdx.y;
  const View<const Digis> digis = allDigis[event];
  const View<const Clusters> clusters = allClusters[event];
  for (std::uint32_t i = blockIdx.x * hitThreads + threadIdx.x; i < digis.rows(); i += gridDim.x * hitThreads) {
    const Digis::Row digi = digis[i];
    if (digi.clus < 0) continue;
    const auto isInEarlierModule = [&](std::uint32_t row) { return clusters.detectorIndex(row) < digi.moduleInd; };
    const std::size_t firstOfModule = detail::partitionPoint(clusters.rows(), isInEarlierModule);
    const std::size_t cluster = firstOfModule + digi.clus;
    if (!liesInCluster(digi, clusters, cluster)) {
      foreignDigis.raise();
      continue;
    }
    const Moments ofPixel = momentsOf<Kind>(digi, clusters.charge(cluster));
    Moments& sums = moments[allClusters.begin(event) + cluster];
    atomicAdd(&sums.weight, ofPixel.weight);
    atomicAdd(&sums.x, ofPixel.x);
    atomicAdd(&sums.y, ofPixel.y);
  }
}

/// Takes the clusters of the whole batch, and gives their hits. A thread takes a cluster. Without moments it uses the
/// generic method.
template <Geometry::Sensors Kind, bool HasMoments>
__global__ void fillHits(const ModuleGeometry* modules, std::uint32_t moduleCount, BeamSpot beamSpot,
                         BatchView<const Clusters> input, const Moments* moments, BatchView<Hits> output,
                         detail::ClusterFaultFlags faults) {
  using namespace gpuPixelRecHits;
  const View<const Clusters> clusters = input.all();
  const View<Hits> hits = output.all();
  const std::uint32_t i = blockIdx.x * hitThreads + threadIdx.x;
  if (i >= clusters.rows()) return;
  const Clusters::Row cluster = clusters[i];

  const bool descends = i > 0 && cluster.detectorIndex < clusters.detectorIndex(i - 1);
  if (cluster.detectorIndex >= moduleCount || (descends && !beginsAnEvent(input, i))) faults.foreign.raise();
  // Later kernels run before the host sees the flag, so even a wrong cluster's hit gets a module that exists.
  const std::uint32_t moduleIndex = min(std::uint32_t{cluster.detectorIndex}, moduleCount - 1);
  const ModuleGeometry& module = modules[moduleIndex];
  const Span rows{cluster.minRow, cluster.maxRow, cluster.imbalanceX, cluster.eighthsX};
  const Span columns{cluster.minCol, cluster.maxCol, cluster.imbalanceY, cluster.eighthsY};
  const bool isValid = isValidCluster(rows, columns, module);

  const bool hasPixels = HasMoments && moments[i].weight > 0;
  const Hit hit = hasPixels ? hitAtCentre<Kind>(centreOf(moments[i]), rows, columns, module, beamSpot)
                            : getHits<Kind>(rows, columns, module, beamSpot);
  hit.store(hits, i, moduleIndex, cluster.charge);
  if (HasMoments && !hasPixels) faults.foreignDigis.raise();
  if (!isValid) faults.malformed.raise();
}

/// The first hit whose module is at least `module`. A whole warp searches: in each round it cuts the range into 32
/// steps, and each lane looks at the last hit of one step.
__device__ std::uint32_t firstHitFrom(View<const Hits> hits, std::uint32_t module) {
  std::uint32_t low = 0;
  std::uint32_t high = hits.rows();
  while (low < high) {
    const std::uint32_t step = (high - low + warp::lanes - 1) / warp::lanes;
    const std::uint32_t probe = low + (warp::lane() + 1) * step - 1;
    const std::uint32_t stepsBefore = warp::count(probe < high && hits.detectorIndex(probe) < module).total;
    low += step * stepsBefore;
    high = min(high, low + step - 1);
  }
  return low;
}

struct HitRange {
  std::uint32_t begin;
  std::uint32_t end;
};

/// The hits of this block's layer. Two warps search for its two ends at the same time.
__device__ HitRange findLayer(View<const Hits> hits, const std::uint32_t* layerStart) {
  __shared__ std::uint32_t ends[2];
  if (warp::index() < 2) {
    const std::uint32_t found = firstHitFrom(hits, layerStart[blockIdx.x + warp::index()]);
    if (warp::lane() == 0) ends[warp::index()] = found;
  }
  __syncthreads();
  // The second end is before the first only if the clusters are out of order.
  return {ends[0], max(ends[0], ends[1])};
}

/// Takes each warp's count for each bin, and replaces it by the place of the warp's first hit in that bin. A thread
/// takes a bin, and returns where that bin begins.
__device__ std::uint32_t turnCountsIntoPlaces(std::uint32_t (&counters)[indexWarps][binsPerLayer],
                                              std::uint32_t firstHit) {
  const std::uint32_t bin = threadIdx.x;
  std::uint32_t hitsInBin = 0;
  if (bin < binsPerLayer) {
    for (const auto& ofWarp : counters) hitsInBin += ofWarp[bin];
  }
  gpu::detail::RunningSum<indexThreads> hitsSoFar;
  const std::uint32_t binStart = firstHit + hitsSoFar.add(hitsInBin);
  if (bin < binsPerLayer) {
    std::uint32_t next = binStart;
    for (auto& ofWarp : counters) {
      const std::uint32_t count = ofWarp[bin];
      ofWarp[bin] = next;
      next += count;
    }
  }
  __syncthreads();
  return binStart;
}

/// Takes the hits. Gives the layers' starts, the bins' starts and the azimuth order. A block takes one layer of one
/// event, and sorts it by counting. To keep the hits of a bin in order, each warp has its own stretch of the hits and
/// its own counters:
///
///     hits:    | warp 0 | warp 1 | ... | warp 15 |
///     order:   | bin 0: warp 0, warp 1, ... | bin 1: warp 0, warp 1, ... |
__global__ void __launch_bounds__(indexThreads)
    indexHits(const std::uint32_t* layerStart, detail::HitTables<BatchView> tables) {
  const std::uint32_t layer = blockIdx.x;
  const std::uint32_t event = blockIdx.y;
  const View<const Hits> hits = tables.hits[event];
  __shared__ std::uint32_t counters[indexWarps][binsPerLayer];
  std::uint32_t* ownCounters = counters[warp::index()];
  for (std::uint32_t bin = warp::lane(); bin < binsPerLayer; bin += warp::lanes) ownCounters[bin] = 0;

  const HitRange inLayer = findLayer(hits, layerStart);
  const std::uint32_t stretch = (inLayer.end - inLayer.begin + indexWarps - 1) / indexWarps;
  const std::uint32_t begin = min(inLayer.begin + warp::index() * stretch, inLayer.end);
  const std::uint32_t end = min(begin + stretch, inLayer.end);
  for (std::uint32_t hit = begin + warp::lane(); hit < end; hit += warp::lanes) {
    atomicAdd(ownCounters + AzimuthIndex::binOf(hits.iphi(hit)), 1);
  }
  __syncthreads();

  const std::uint32_t binStart = turnCountsIntoPlaces(counters, inLayer.begin);
  if (threadIdx.x < binsPerLayer) tables.bins[event].start(layer * binsPerLayer + threadIdx.x) = binStart;
  if (threadIdx.x == 0) tables.layers[event].hitsLayerStart(layer) = inLayer.begin;
  const std::uint32_t layers = gridDim.x;
  if (threadIdx.x == 0 && layer + 1 == layers) {
    tables.bins[event].start(layers * binsPerLayer) = hits.rows();
    tables.layers[event].hitsLayerStart(layers) = hits.rows();
  }

  const View<AzimuthOrder> order = tables.order[event];
  for (std::uint32_t first = begin; first < end; first += warp::lanes) {
    const std::uint32_t hit = first + warp::lane();
    const std::uint32_t bin = hit < end ? AzimuthIndex::binOf(hits.iphi(hit)) : warp::noKey;
    const std::uint32_t place = warp::takePlace(ownCounters, bin);
    if (hit < end) order.hit(place) = hit;
    __syncwarp();
  }
}

template <bool HasMoments>
void fillAndIndexAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                       const Moments* moments, const detail::HitTables<BatchView>& tables, cudaStream_t stream,
                       detail::ClusterFaultFlags faults) {
  using enum Geometry::Sensors;
  const auto hitKernel = geometry.sensors() == Phase1 ? fillHits<Phase1, HasMoments> : fillHits<Uniform, HasMoments>;
  gpu::launch(hitKernel, gpu::blocksFor(clusters.capacity(), hitThreads), hitThreads, stream,
              geometry.modules().device(), geometry.modules().size(), beamSpot, clusters, moments, tables.hits, faults);
  gpu::launch(indexHits, {geometry.layers(), clusters.events()}, indexThreads, stream, geometry.layerStart().device(),
              tables);
}

}  // namespace

void detail::makeHitsAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                           const HitTables<BatchView>& tables, cudaStream_t stream, ClusterFaultFlags faults) {
  fillAndIndexAsync<false>(geometry, beamSpot, clusters, nullptr, tables, stream, faults);
}

void detail::makeCentresAsync(const Geometry& geometry, const BeamSpot& beamSpot, BatchView<const Clusters> clusters,
                              BatchView<const Digis> digis, const HitTables<BatchView>& tables, Arena& arena,
                              cudaStream_t stream, ClusterFaultFlags faults) {
  using enum Geometry::Sensors;
  Moments* moments = arena.array<Moments>(clusters.capacity());
  gpu::fillAsync(moments, 0, clusters.capacity() * sizeof(Moments), stream);
  const auto sumKernel = geometry.sensors() == Phase1 ? sumPixels<Phase1> : sumPixels<Uniform>;
  const std::uint32_t partsOfEvent = gpu::blocksFor(digis.capacity() / digis.events(), hitThreads);
  gpu::launch(sumKernel, {partsOfEvent, digis.events()}, hitThreads, stream, digis, clusters, moments,
              faults.foreignDigis);
  fillAndIndexAsync<true>(geometry, beamSpot, clusters, moments, tables, stream, faults);
}

}  // namespace pixreco
