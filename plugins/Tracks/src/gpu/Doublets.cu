// Takes the sorted hits, and gives the doublets, with those of each inner hit side by side.
//
// A thread takes an inner hit. Neighbouring threads have nearly the same azimuth, so they read the same outer hits
// from the cache. A warp must know how many doublets it has before it can ask for room, so there are two passes:
//
//     first pass    tests chunks of 32 outer hits, counts, and remembers a bit for each in shared memory
//     second pass   lists a doublet for each bit in shared memory, and the warp then stores that list together
//
// Only the hits at the ends of the barrel have pairs with rare cuts. A block gives those to warps of their own.
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "DeviceSearch.h"

namespace pixreco::detail::tracking {
namespace {

constexpr std::uint32_t doubletThreads = 256;
constexpr std::uint32_t chunkHits = 32;

/// If a hit has more chunks than this, as in a jet, its warp tests the windows again in the second pass.
constexpr std::uint32_t rememberedChunks = 8;

/// A warp lists so many doublets at a time.
constexpr std::uint32_t listedDoublets = 384;

/// The outer hits from `first` on that pass, as bits.
struct TestedChunk {
  std::uint32_t first;
  std::uint32_t bits;
};

/// The first pair from `pair` on in which a hit can be the inner one, or `end`.
__device__ std::uint32_t nextPairFor(SearchHit hit, const Cuts& cuts, std::uint32_t pair, std::uint32_t end) {
  while (pair < end && !canBeInner(cuts.pairs[pair], hit)) ++pair;
  return pair;
}

template <bool RareCuts, class Use>
__device__ void testWindow(const CommonDoubletCuts& common, const PairCuts pair, SearchHit hit, const SearchHit* hits,
                           Window window, Use use) {
  const SearchHit inner = {hit.z, hit.r, hit.azimuth + window.shift, hit.size};
  for (std::uint32_t first = window.begin; first < window.end; first += chunkHits) {
    const SearchHit* outer = hits + first;
    const std::uint32_t count = min(chunkHits, window.end - first);
    std::uint32_t bits = 0;
#pragma unroll 4
    for (std::uint32_t i = 0; i < count; ++i) {
      if (isDoublet<RareCuts>(common, pair, inner, outer[i])) bits |= 1U << i;
    }
    if (bits != 0) use(TestedChunk{first, bits});
  }
}

/// Each thread goes straight to its own next pair, so that the two ends of the barrel are searched at the same time.
template <bool RareCuts, class Use>
__device__ void testPairs(const DeviceSortedHits& sorted, const Cuts& cuts, std::uint32_t inner, Use use) {
  const SearchHit hit = sorted.hits[inner];
  const HitOrigin origin = sorted.origins[inner];
  const LayerCuts layer = cuts.layers[origin.layer];
  const std::uint32_t begin = RareCuts ? layer.firstRarePair : layer.firstPair;
  const std::uint32_t end = RareCuts ? layer.endPair : layer.firstRarePair;
  for (std::uint32_t i = nextPairFor(hit, cuts, begin, end); i < end; i = nextPairFor(hit, cuts, i + 1, end)) {
    const PairCuts& pair = cuts.pairs[i];
    forEachWindow(pair, hit.azimuth, hit.azimuth, sorted.binsOf(origin.event, pair.outerLayer),
                  [&](Window window) { testWindow<RareCuts>(cuts.doublets, pair, hit, sorted.hits, window, use); });
  }
}

/// Tests all the windows of an inner hit, and calls use(TestedChunk) for each chunk with a doublet.
template <class Use>
__device__ void forEachChunk(const DeviceSortedHits& sorted, const Cuts& cuts, std::uint32_t inner, Use use) {
  testPairs<false>(sorted, cuts, inner, use);
  testPairs<true>(sorted, cuts, inner, use);
}

__device__ bool hasRarePair(const DeviceSortedHits& sorted, const Cuts& cuts, std::uint32_t hit) {
  const LayerCuts layer = cuts.layers[sorted.origins[hit].layer];
  return nextPairFor(sorted.hits[hit], cuts, layer.firstRarePair, layer.endPair) < layer.endPair;
}

/// The inner hit that this thread is to take. It may be past the last. The block lists the hits with a rare pair from
/// the end, and the others from the beginning.
__device__ std::uint32_t chooseInnerHit(const DeviceSortedHits& sorted, const Cuts& cuts, std::uint32_t hits) {
  __shared__ std::uint32_t order[doubletThreads];
  const std::uint32_t own = blockIdx.x * doubletThreads + threadIdx.x;
  const bool isRare = own < hits && hasRarePair(sorted, cuts, own);
  const std::uint32_t rareBefore = gpu::detail::RunningSum<doubletThreads>().add(isRare ? 1 : 0);
  order[isRare ? doubletThreads - 1 - rareBefore : threadIdx.x - rareBefore] = own;
  __syncthreads();
  return order[threadIdx.x];
}

using WarpTile = cooperative_groups::thread_block_tile<gpu::detail::warpLanes>;

/// What a thread knows after the first pass.
struct FoundDoublets {
  std::uint32_t inner;
  bool canContinue = false;  ///< No doublet ends in layer 0, so those that begin there continue none.
  std::uint32_t chunks = 0;
  std::uint32_t count = 0;
};

/// Calls use(outer) for each hit whose bit is set.
template <class Use>
__device__ void forEachOuterHit(TestedChunk chunk, Use use) {
  for (std::uint32_t left = chunk.bits; left != 0; left &= left - 1) use(chunk.first + __ffs(left) - 1);
}

__device__ void storeDoublet(const DeviceSortedHits& sorted, const DeviceDoublets& doublets, std::uint32_t row,
                             Doublet doublet, bool canContinue) {
  doublets.all[row] = doublet;
  if (canContinue) doublets.outerHits[row] = sideView(sorted.hits[doublet.outer]);
}

using RememberedChunks = TestedChunk[rememberedChunks][doubletThreads];

/// Stores the doublets of a warp, which have the rows from `begin` to `end`. A thread's own begin at `ownBegin`.
/// Neighbouring lanes store neighbouring rows, which is several times faster than each storing its own.
__device__ void storeTogether(const WarpTile& warp, const DeviceSortedHits& sorted, const DeviceDoublets& doublets,
                              const RememberedChunks& remembered, const FoundDoublets& found, std::uint32_t ownBegin,
                              std::uint32_t begin, std::uint32_t end) {
  __shared__ std::uint32_t outerHits[doubletThreads / gpu::detail::warpLanes][listedDoublets];
  __shared__ std::uint8_t owners[doubletThreads / gpu::detail::warpLanes][listedDoublets];
  std::uint32_t* outerOf = outerHits[warp.meta_group_rank()];
  std::uint8_t* laneOf = owners[warp.meta_group_rank()];

  for (std::uint32_t first = begin; first < end; first += listedDoublets) {
    const std::uint32_t listed = min(listedDoublets, end - first);
    const bool hasRowsHere = ownBegin < first + listed && ownBegin + found.count > first;
    std::uint32_t row = ownBegin;
    for (std::uint32_t chunk = 0; hasRowsHere && chunk < found.chunks; ++chunk) {
      forEachOuterHit(remembered[chunk][threadIdx.x], [&](std::uint32_t outer) {
        if (row >= first && row < first + listed) {
          outerOf[row - first] = outer;
          laneOf[row - first] = warp.thread_rank();
        }
        ++row;
      });
    }
    warp.sync();

    for (std::uint32_t round = 0; round < listed; round += warp.size()) {
      const std::uint32_t i = round + warp.thread_rank();
      const std::uint32_t owner = i < listed ? laneOf[i] : 0;
      const std::uint32_t inner = warp.shfl(found.inner, owner);
      const bool canContinue = warp.shfl(found.canContinue, owner);
      if (i < listed) storeDoublet(sorted, doublets, first + i, {inner, outerOf[i]}, canContinue);
    }
    warp.sync();
  }
}

__global__ void __maxnreg__(48) searchWindows(const std::uint32_t* overflow, HitRows hits, DeviceSortedHits sorted,
                                              Cuts cuts, DeviceDoublets doublets) {
  if (__syncthreads_or(*overflow != 0) || blockIdx.x * doubletThreads >= hits.rows()) return;
  FoundDoublets found = {.inner = chooseInnerHit(sorted, cuts, hits.rows())};
  const bool hasHit = found.inner < hits.rows();

  __shared__ RememberedChunks remembered;
  if (hasHit) {
    forEachChunk(sorted, cuts, found.inner, [&](TestedChunk chunk) {
      if (found.chunks < rememberedChunks) remembered[found.chunks][threadIdx.x] = chunk;
      ++found.chunks;
      found.count += __popc(chunk.bits);
    });
  }

  const WarpTile warp =
      cooperative_groups::tiled_partition<gpu::detail::warpLanes>(cooperative_groups::this_thread_block());
  const unsigned long long before = cooperative_groups::exclusive_scan(warp, 1ULL * found.count);
  const unsigned long long total = warp.shfl(before + found.count, warp.size() - 1);
  const std::uint32_t begin = warp.shfl(warp.thread_rank() == 0 ? doublets.all.extend(total) : 0, 0);
  if (begin == noRow) return;
  const auto ownBegin = static_cast<std::uint32_t>(begin + before);

  if (hasHit) {
    const std::uint32_t layer = sorted.origins[found.inner].layer;
    found.canContinue = layer > 0;
    doublets.ofHit[found.inner] = {ownBegin, ownBegin + found.count,
                                   looseKink(cuts.layers[layer].maxKink, cuts.kinkMinPt)};
  }
  if (warp.all(found.chunks <= rememberedChunks)) {
    storeTogether(warp, sorted, doublets, remembered, found, ownBegin, begin, begin + total);
  } else if (hasHit) {
    std::uint32_t row = ownBegin;
    forEachChunk(sorted, cuts, found.inner, [&](TestedChunk chunk) {
      forEachOuterHit(chunk, [&](std::uint32_t outer) {
        storeDoublet(sorted, doublets, row, {found.inner, outer}, found.canContinue);
        ++row;
      });
    });
  }
}

}  // namespace

DeviceDoublets findDoublets(DeviceWorkspace& work, HitRows hits, const DeviceSortedHits& sorted, const Cuts& cuts) {
  // At the LHC's pile-up a hit has about 5 doublets, or 10 with the pairs of triplet mode.
  const std::uint64_t expected = std::uint64_t{hits.capacity()} * (cuts.minHits == 3 ? 10 : 5);
  const auto all = work.temporary<Doublet>(expected, cuts.doubletLimit);
  const DeviceDoublets doublets = {.all = all,
                                   .outerHits = work.array<SideView>(all.capacity()).data(),
                                   .ofHit = work.array<DoubletsOfHit>(hits.capacity()).data()};
  gpu::launch(searchWindows, gpu::blocksFor(hits.capacity(), doubletThreads), doubletThreads, work.stream(),
              work.overflowFlag(), hits, sorted, cuts, doublets);
  return doublets;
}

}  // namespace pixreco::detail::tracking
