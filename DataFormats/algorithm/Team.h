#pragma once

#include <algorithm>
#include <span>

#include <pixreco/DataFormats/algorithm/Warp.h>
#include <pixreco/DataFormats/table/BatchView.h>

#ifdef __CUDACC__
#include <pixreco/CUDAUtilities/detail/Scan.cuh>
#endif

namespace pixreco {

/// The threads that work on one event together: a block on the GPU, and one thread on the host.
///
/// Every thread runs the code around these calls, so that code may read but must not write. Each call ends when all
/// threads have finished it, and the next sees what it wrote. The results have the same bits on both back ends.
class Team {
 public:
  static constexpr std::uint32_t gpuThreads = 512;

  /// An array that lasts only until the team's work ends. The GPU puts it in shared memory, which is much faster,
  /// as long as there is room. Otherwise it is `fallback`, which must have its size.
  template <class Item>
  PIXRECO_HOST_DEVICE std::span<Item> fastArray(std::span<Item> fallback) {
#ifdef __CUDA_ARCH__
    const std::size_t words = (fallback.size_bytes() + sizeof(uint4) - 1) / sizeof(uint4);
    if (words > sharedWords - sharedWordsUsed_) return fallback;
    Item* items = reinterpret_cast<Item*>(sharedMemory() + sharedWordsUsed_);
    sharedWordsUsed_ += words;
    return {items, fallback.size()};
#else
    return fallback;
#endif
  }

  /// Calls body(i) for every i below n, in any order.
  template <class Body>
  PIXRECO_HOST_DEVICE void forEach(std::uint32_t n, Body body) const {
#ifdef __CUDA_ARCH__
    __syncthreads();
    for (std::uint32_t i = threadIdx.x; i < n; i += gpuThreads) body(i);
    __syncthreads();
#else
    for (std::uint32_t i = 0; i < n; ++i) body(i);
#endif
  }

  /// Calls body() on one thread.
  template <class Body>
  PIXRECO_HOST_DEVICE void once(Body body) const {
    forEach(1, [&](std::uint32_t) { body(); });
  }

  /// Counts, then fills. Item i needs count(i) places, and fill(i, first) is told the first of them, so that the items
  /// keep their order. Returns the number of places. count may be called more than once for an item.
  template <class Count, class Fill>
  PIXRECO_HOST_DEVICE std::uint32_t countAndFill(std::uint32_t n, Count count, Fill fill) const {
#ifdef __CUDA_ARCH__
    return gpu::detail::blockScan<gpuThreads>(n, count, fill);
#else
    std::uint32_t places = 0;
    for (std::uint32_t i = 0; i < n; ++i) {
      const std::uint32_t needed = count(i);
      fill(i, places);
      places += needed;
    }
    return places;
#endif
  }

  /// Calls body(warp, i) for every i below n, in any order, with a whole Warp for each.
  template <class Body>
  PIXRECO_HOST_DEVICE void forEachByWarp(std::uint32_t n, Body body) const {
#ifdef __CUDA_ARCH__
    __syncthreads();
    for (std::uint32_t i = threadIdx.x / Warp::lanes; i < n; i += gpuThreads / Warp::lanes) body(Warp{}, i);
    __syncthreads();
#else
    for (std::uint32_t i = 0; i < n; ++i) body(Warp{}, i);
#endif
  }

  /// A stable sort. `spare` is scratch space for at least as many items.
  template <class Item, class IsBefore>
  PIXRECO_HOST_DEVICE void sort(std::span<Item> items, std::span<Item> spare, IsBefore isBefore) const {
    const std::uint32_t n = items.size();
    bool inSpare = false;
    for (std::uint32_t runLength = 1; runLength < n; runLength *= 2) {
      const Item* from = inSpare ? spare.data() : items.data();
      Item* to = inSpare ? items.data() : spare.data();
      mergeRuns(from, to, n, runLength, isBefore);
      inSpare = !inSpare;
    }
    if (inSpare) forEach(n, [&](std::uint32_t i) { items[i] = spare[i]; });
  }

 private:
  /// The items lie in sorted runs, which are merged in pairs. Of equal items, those of the left run go first.
  template <class Item, class IsBefore>
  PIXRECO_HOST_DEVICE void mergeRuns(const Item* from, Item* to, std::uint32_t n, std::uint32_t runLength,
                                     IsBefore isBefore) const {
#ifdef __CUDA_ARCH__
    forEach(n, [&](std::uint32_t i) { to[placeAfterMerge(from, n, runLength, i, isBefore)] = from[i]; });
#else
    for (std::uint32_t left = 0; left < n; left += 2 * runLength) {
      const Item* right = from + std::min(left + runLength, n);
      const Item* end = from + std::min(left + 2 * runLength, n);
      std::merge(from + left, right, right, end, to + left, isBefore);
    }
#endif
  }

  /// An item's new place is its place in its own run plus the number of items of the other run that go before it.
  template <class Item, class IsBefore>
  PIXRECO_HOST_DEVICE static std::uint32_t placeAfterMerge(const Item* items, std::uint32_t n, std::uint32_t runLength,
                                                           std::uint32_t i, IsBefore isBefore) {
    const std::uint32_t left = i - i % (2 * runLength);
    const std::uint32_t right = left + runLength;
    const Item item = items[i];
    if (i >= right) {
      const auto goesBefore = [&](std::uint32_t k) { return !isBefore(item, items[left + k]); };
      return i - runLength + detail::partitionPoint(runLength, goesBefore);
    }
    if (right >= n) return i;
    const auto goesBefore = [&](std::uint32_t k) { return isBefore(items[right + k], item); };
    return i + detail::partitionPoint(std::min(runLength, n - right), goesBefore);
  }

#ifdef __CUDA_ARCH__
  static constexpr std::size_t sharedWords = 40'000 / sizeof(uint4);
  __device__ static uint4* sharedMemory() {
    __shared__ uint4 words[sharedWords];
    return words;
  }
  std::size_t sharedWordsUsed_ = 0;
#endif
};

}  // namespace pixreco
