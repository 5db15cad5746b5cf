// Takes the sorted hits, and gives the doublets, with those of each inner hit side by side.
//
// A thread takes an inner hit. Neighbouring threads have nearly the same azimuth, so they read the same outer hits
// from the cache. A thread must know how many doublets it has before it can ask for room, so it goes through its
// windows twice, in chunks of 32 outer hits:
//
//     first pass    tests each chunk, counts, and remembers a bit for each outer hit in shared memory
//     second pass   writes a doublet for each bit
//
// Only the hits at the ends of the barrel have pairs with rare cuts. A block gives those to warps of their own.
#include <pixreco/CUDAUtilities/Launch.cuh>

#include "DeviceSearch.h"
#include "GroupByKey.cuh"

namespace pixreco::detail::tracking {
namespace {

constexpr std::uint32_t doubletThreads = 128;
constexpr std::uint32_t chunkHits = 32;

/// A hit with more chunks than this, as in a jet, has its windows tested again in the second pass.
constexpr std::uint32_t rememberedChunks = 8;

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

/// The inner hit that this thread is to take. It may be past the last.
__device__ std::uint32_t chooseInnerHit(const DeviceSortedHits& sorted, const Cuts& cuts, std::uint32_t hits) {
  __shared__ std::uint16_t order[doubletThreads];
  const std::uint32_t first = blockIdx.x * doubletThreads;
  groupByKey<doubletThreads>(order, [&](std::uint32_t i) -> std::uint32_t {
    if (first + i >= hits) return 0;
    const LayerCuts layer = cuts.layers[sorted.origins[first + i].layer];
    const bool hasRarePair =
        nextPairFor(sorted.hits[first + i], cuts, layer.firstRarePair, layer.endPair) < layer.endPair;
    return hasRarePair ? 1 : 0;
  });
  return first + order[threadIdx.x];
}

/// It runs whatever the overflow flag says, since the sorted hits are always sound. So it counts every doublet, and
/// the table needs to grow only once.
__global__ void __maxnreg__(48)
    searchWindows(HitRows hits, DeviceSortedHits sorted, Cuts cuts, DeviceDoublets doublets) {
  if (blockIdx.x * doubletThreads >= hits.rows()) return;
  const std::uint32_t inner = chooseInnerHit(sorted, cuts, hits.rows());
  if (inner >= hits.rows()) return;

  __shared__ TestedChunk remembered[rememberedChunks][doubletThreads];
  std::uint32_t chunks = 0;
  std::uint32_t count = 0;
  forEachChunk(sorted, cuts, inner, [&](TestedChunk chunk) {
    if (chunks < rememberedChunks) remembered[chunks][threadIdx.x] = chunk;
    ++chunks;
    count += __popc(chunk.bits);
  });

  // Waiting for the warp lets its threads ask for room together.
  __syncwarp();
  const std::uint32_t first = doublets.all.extend(count);
  if (first == noRow) return;
  const std::uint32_t layer = sorted.origins[inner].layer;
  doublets.ofHit[inner] = {first, first + count, looseKink(cuts.layers[layer].maxKink, cuts.kinkMinPt)};

  std::uint32_t next = first;
  const auto write = [&](TestedChunk chunk) {
    for (std::uint32_t left = chunk.bits; left != 0; left &= left - 1) {
      const std::uint32_t outer = chunk.first + __ffs(left) - 1;
      doublets.all[next] = {inner, outer};
      // No doublet ends in layer 0, so those that begin there continue none.
      if (layer > 0) doublets.outerHits[next] = sideView(sorted.hits[outer]);
      ++next;
    }
  };
  if (chunks > rememberedChunks) {
    forEachChunk(sorted, cuts, inner, write);
  } else {
    for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) write(remembered[chunk][threadIdx.x]);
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
  gpu::launch(searchWindows, gpu::blocksFor(hits.capacity(), doubletThreads), doubletThreads, work.stream(), hits,
              sorted, cuts, doublets);
  return doublets;
}

}  // namespace pixreco::detail::tracking
