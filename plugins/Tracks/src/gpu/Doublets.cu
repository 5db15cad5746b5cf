// Takes the sorted hits, and gives the doublets, with those of each inner hit side by side.
//
// A thread takes an inner hit. Neighbouring threads have nearly the same azimuth, so they read the same outer hits
// from the cache. A thread must know how many doublets it has before it can ask for room, so it goes through its
// windows twice, in chunks of 32 outer hits:
//
//     first pass    tests each chunk, counts, and remembers a bit for each outer hit in shared memory
//     second pass   writes a doublet for each bit
#include <pixreco/CUDAUtilities/Launch.cuh>

#include "DeviceSearch.h"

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

template <bool RareCuts>
__device__ std::uint32_t bitsOfDoublets(const CommonDoubletCuts common, const PairCuts pair, SearchHit inner,
                                        const SearchHit* outer, std::uint32_t count) {
  std::uint32_t bits = 0;
#pragma unroll 4
  for (std::uint32_t i = 0; i < count; ++i) bits |= (isDoublet<RareCuts>(common, pair, inner, outer[i]) ? 1U : 0U) << i;
  return bits;
}

/// Tests the outer hits of all the windows of an inner hit, and calls use(TestedChunk) for each chunk with a doublet.
template <class Use>
__device__ void forEachChunk(const DeviceSortedHits& sorted, const Cuts& cuts, std::uint32_t inner, Use use) {
  const SearchHit hit = sorted.hits[inner];
  const HitOrigin origin = sorted.origins[inner];
  const LayerCuts layer = cuts.layers[origin.layer];
  for (std::uint32_t i = layer.firstPair; i < layer.endPair; ++i) {
    const PairCuts& pair = cuts.pairs[i];
    if (!canBeInner(pair, hit)) continue;
    forEachWindow(pair, hit.azimuth, hit.azimuth, sorted.binsOf(origin.event, pair.outerLayer), [&](Window window) {
      const SearchHit shifted = {hit.z, hit.r, hit.azimuth + window.shift, hit.size};
      for (std::uint32_t first = window.begin; first < window.end; first += chunkHits) {
        const SearchHit* outer = sorted.hits + first;
        const std::uint32_t count = min(chunkHits, window.end - first);
        const std::uint32_t bits = pair.hasRareCuts ? bitsOfDoublets<true>(cuts.doublets, pair, shifted, outer, count)
                                                    : bitsOfDoublets<false>(cuts.doublets, pair, shifted, outer, count);
        if (bits != 0) use(TestedChunk{first, bits});
      }
    });
  }
}

/// It runs whatever the overflow flag says, since the sorted hits are always sound. So it counts every doublet, and
/// the table needs to grow only once.
__global__ void __launch_bounds__(doubletThreads)
    searchWindows(HitRows hits, DeviceSortedHits sorted, Cuts cuts, DeviceDoublets doublets) {
  const std::uint32_t inner = blockIdx.x * doubletThreads + threadIdx.x;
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
  const float maxKink = cuts.layers[sorted.origins[inner].layer].maxKink;
  doublets.ofHit[inner] = {first, first + count, looseKink(maxKink, cuts.kinkMinPt)};

  std::uint32_t next = first;
  const auto write = [&](TestedChunk chunk) {
    for (std::uint32_t left = chunk.bits; left != 0; left &= left - 1) {
      const std::uint32_t outer = chunk.first + __ffs(left) - 1;
      doublets.all[next] = {{sorted.hits[outer].z, sorted.hits[outer].r}, inner, outer};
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
  // At the LHC's pile-up a hit has about 5 doublets, or 10 with the pairs of triplet mode. The capacity of the hits is
  // well above their number.
  const std::uint64_t expected = std::uint64_t{hits.capacity()} * (cuts.minHits == 3 ? 8 : 4);
  const DeviceDoublets doublets = {.all = work.temporary<Doublet>(expected, cuts.doubletLimit),
                                   .ofHit = work.array<DoubletsOfHit>(hits.capacity()).data()};
  gpu::launch(searchWindows, gpu::blocksFor(hits.capacity(), doubletThreads), doubletThreads, work.stream(), hits,
              sorted, cuts, doublets);
  return doublets;
}

}  // namespace pixreco::detail::tracking
