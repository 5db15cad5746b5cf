// Takes the doublets, and gives their connections.
//
// A block takes a tile of doublets, and each thread a few of them. The thread makes the quick test against every
// doublet that begins at its outer hit. Two things would leave most lanes of a warp idle:
//
//  - Those lists differ much in length, so the block first groups its doublets by the length of their lists. That also
//    brings together the doublets that end in one hit, so a warp reads few different lists.
//  - Only one in a hundred passes the quick test. The survivors therefore wait in shared memory, and the block gives
//    them the exact test together at the end.
#include <pixreco/CUDAUtilities/Launch.cuh>

#include "../../../common/Warp.cuh"
#include "DeviceSearch.h"
#include "GroupByKey.cuh"

namespace pixreco::detail::tracking {
namespace {

constexpr std::uint32_t connectionThreads = 256;
constexpr std::uint32_t tileDoublets = 1024;
constexpr std::uint32_t queueLength = 3072;
constexpr std::uint32_t bitsPerWord = 32;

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

  __device__ std::uint32_t keyOfLength(std::uint32_t row) const {
    const DoubletsOfHit next = doublets.ofHit[doublets.all[row].outer];
    return min(next.end - next.first, connectionThreads - 1);
  }

  /// Calls use(next) for each doublet that continues this one and passes the quick test.
  template <class Use>
  __device__ void forEachSurvivor(std::uint32_t row, Use use) const {
    const Doublet doublet = doublets.all[row];
    const DoubletsOfHit next = doublets.ofHit[doublet.outer];
    const SideView first = sideView(sorted.hits[doublet.inner]);
    const SideView middle = sideView(sorted.hits[doublet.outer]);
    for (std::uint32_t begin = next.first; begin < next.end; begin += bitsPerWord) {
      // The results are gathered as bits, so that the loop has no branch. The last one becomes the lowest bit.
      const SideView* last = doublets.outerHits + begin;
      const std::uint32_t count = min(bitsPerWord, next.end - begin);
      std::uint32_t bits = 0;
#pragma unroll 4
      for (std::uint32_t i = 0; i < count; ++i) {
        bits = 2 * bits + (mayBeAligned(first, middle, last[i], next.looseKink) ? 1 : 0);
      }
      for (; bits != 0; bits &= bits - 1) use(begin + count - __ffs(bits));
    }
  }
};

/// A whole warp takes a place for each of its lanes.
__device__ std::uint32_t takeNextPlaces(std::uint32_t& taken) {
  const std::uint32_t first = warp::lane() == 0 ? atomicAdd(&taken, warp::lanes) : 0;
  return __shfl_sync(gpu::detail::wholeWarp, first, 0) + warp::lane();
}

__global__ void __maxnreg__(48) connectTile(const std::uint32_t* overflow, const ConnectionSearch search) {
  __shared__ DoubletPair queue[queueLength];
  __shared__ std::uint32_t queued;
  __shared__ std::uint32_t placesTaken;
  if (threadIdx.x == 0) {
    queued = 0;
    placesTaken = connectionThreads;
  }
  const std::uint32_t begin = blockIdx.x * tileDoublets;
  const std::uint32_t end = search.doublets.all.rows();
  if (__syncthreads_or(*overflow != 0) || begin >= end) return;

  __shared__ std::uint16_t order[tileDoublets];
  groupByKey<connectionThreads>(order,
                                [&](std::uint32_t i) { return begin + i < end ? search.keyOfLength(begin + i) : 0; });
  // The longest lists go first, and a warp takes more when it is done, so that all warps end at about the same time.
  for (std::uint32_t place = threadIdx.x; place < tileDoublets; place = takeNextPlaces(placesTaken)) {
    const std::uint32_t row = begin + order[tileDoublets - 1 - place];
    if (row >= end) continue;
    search.forEachSurvivor(row, [&](std::uint32_t next) {
      const std::uint32_t slot = atomicAdd(&queued, 1);
      if (slot < queueLength) {
        queue[slot] = {row, next};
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
  const auto connections = work.temporary<Connection>(capacity / 16, cuts.connectionLimit);
  gpu::launch(connectTile, gpu::blocksFor(capacity, tileDoublets), connectionThreads, work.stream(),
              work.overflowFlag(), ConnectionSearch{hits.all(), sorted, doublets, cuts, connections});
  return {connections, capacity};
}

}  // namespace pixreco::detail::tracking
