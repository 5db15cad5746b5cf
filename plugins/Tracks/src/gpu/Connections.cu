// Takes the doublets, and gives their connections.
//
// A block takes a tile of doublets, a thread each in turn. The thread makes the quick test against every doublet that
// begins at its outer hit. Only about one in a hundred passes, so the exact test would leave most of a warp idle.
// The survivors therefore wait in shared memory, and the block tests them together at the end of the tile.
#include <pixreco/CUDAUtilities/Launch.cuh>

#include "DeviceSearch.h"

namespace pixreco::detail::tracking {
namespace {

constexpr std::uint32_t connectionThreads = 128;
constexpr std::uint32_t tileDoublets = 1024;
constexpr std::uint32_t queueLength = 512;

struct DoubletPair {
  std::uint32_t inner, outer;
};

struct ConnectionSearch {
  View<const Hits> hits;
  DeviceSortedHits sorted;
  DeviceDoublets doublets;
  Cuts cuts;
  Temporary<Connection> connections;

  __device__ void testExactly(DoubletPair pair) const {
    const Doublet inner = doublets.all[pair.inner];
    const HitOrigin first = sorted.origins[inner.inner];
    const HitOrigin middle = sorted.origins[inner.outer];
    const HitOrigin last = sorted.origins[doublets.all[pair.outer].outer];
    const ConnectionCuts exact(cuts, first.layer, middle.layer);
    if (exact.pass(spacePoint(hits, first.row), spacePoint(hits, middle.row), spacePoint(hits, last.row))) {
      connections.append({{first.row, middle.row, last.row}, pair.inner, pair.outer});
    }
  }

  /// Calls use(next) for each doublet that continues this one and passes the quick test.
  template <class Use>
  __device__ void forEachSurvivor(std::uint32_t row, Use use) const {
    const Doublet doublet = doublets.all[row];
    const DoubletsOfHit next = doublets.ofHit[doublet.outer];
    const SideView first = {sorted.hits[doublet.inner].z, sorted.hits[doublet.inner].r};
    for (std::uint32_t begin = next.first; begin < next.end; begin += 32) {
      // The results are gathered as bits, so that the loop has no branch.
      const Doublet* candidates = &doublets.all[begin];
      const std::uint32_t count = min(32U, next.end - begin);
      std::uint32_t bits = 0;
#pragma unroll 4
      for (std::uint32_t i = 0; i < count; ++i) {
        bits |= (mayBeAligned(first, doublet.outerHit, candidates[i].outerHit, next.looseKink) ? 1U : 0U) << i;
      }
      for (; bits != 0; bits &= bits - 1) use(begin + __ffs(bits) - 1);
    }
  }
};

__global__ void __launch_bounds__(connectionThreads)
    connectTile(const std::uint32_t* overflow, const ConnectionSearch search) {
  __shared__ DoubletPair queue[queueLength];
  __shared__ std::uint32_t queued;
  if (threadIdx.x == 0) queued = 0;
  if (__syncthreads_or(*overflow != 0)) return;

  const std::uint32_t begin = blockIdx.x * tileDoublets;
  const std::uint32_t end = min(begin + tileDoublets, search.doublets.all.rows());
  for (std::uint32_t row = begin + threadIdx.x; row < end; row += connectionThreads) {
    search.forEachSurvivor(row, [&](std::uint32_t next) {
      const std::uint32_t place = atomicAdd(&queued, 1);
      if (place < queueLength) {
        queue[place] = {row, next};
      } else {
        search.testExactly({row, next});
      }
    });
  }
  __syncthreads();

  const std::uint32_t waiting = min(queued, queueLength);
  for (std::uint32_t i = threadIdx.x; i < waiting; i += connectionThreads) search.testExactly(queue[i]);
}

}  // namespace

SearchResult findConnections(DeviceWorkspace& work, HitRows hits, const Cuts& cuts) {
  const DeviceSortedHits sorted = sortHits(work, hits, cuts);
  const DeviceDoublets doublets = findDoublets(work, hits, sorted, cuts);

  // At the LHC's pile-up there is a connection for every 20 doublets.
  const std::uint32_t capacity = doublets.all.capacity();
  const auto connections = work.temporary<Connection>(capacity / 12, cuts.connectionLimit);
  gpu::launch(connectTile, gpu::blocksFor(capacity, tileDoublets), connectionThreads, work.stream(),
              work.overflowFlag(), ConnectionSearch{hits.all(), sorted, doublets, cuts, connections});
  return {connections, capacity};
}

}  // namespace pixreco::detail::tracking
