// Steps that all threads of a block take together.
#pragma once

#include <cstdint>

#include "../../../common/Warp.cuh"

namespace pixreco {

/// Sorts `size` items with all threads of a block. order(i, j) is called with i < j, and must swap items i and j if
/// they are out of order. The block must be synchronised on entry, and is synchronised on return.
///
/// This is Batcher's bitonic network, in the form whose comparisons all go the same way, which works for any size.
/// Each round of the outer loop merges sorted stretches of `length` items in pairs. Its first step compares mirrored
/// items, and the later steps compare items at ever smaller distances:
///
///     length 4:   0-7 1-6 2-5 3-4,   then 0-2 1-3 4-6 5-7,   then 0-1 2-3 4-5 6-7
template <class Order>
__device__ __forceinline__ void sortInBlock(std::uint32_t size, Order order) {
  for (std::uint32_t length = 1; length < size; length *= 2) {
    for (std::uint32_t distance = length; distance > 0; distance /= 2) {
      const std::uint32_t flippedBits = distance == length ? 2 * length - 1 : distance;
#pragma unroll 1
      for (std::uint32_t i = threadIdx.x; i < size; i += blockDim.x) {
        const std::uint32_t j = i ^ flippedBits;
        if (i < j && j < size) order(i, j);
      }
      __syncthreads();
    }
  }
}

/// Calls use(i, number) for each i below `size` that is wanted, where `number` counts the wanted ones before it.
/// Returns how many are wanted. The block is synchronised on return.
///
/// Each warp takes one stretch of the items. It first counts its own, and then learns the counts of the warps before.
template <std::uint32_t Threads, class IsWanted, class Use>
__device__ __forceinline__ std::uint32_t numberInBlock(std::uint32_t size, IsWanted isWanted, Use use) {
  constexpr std::uint32_t warps = Threads / warp::lanes;
  const std::uint32_t stretch = (size + Threads - 1) / Threads * warp::lanes;
  const std::uint32_t begin = warp::index() * stretch;
  const std::uint32_t end = min(begin + stretch, size);

  __shared__ std::uint32_t wantedInWarp[warps];
  std::uint32_t wanted = 0;
#pragma unroll 1
  for (std::uint32_t first = begin; first < end; first += warp::lanes) {
    const std::uint32_t i = first + warp::lane();
    wanted += warp::count(i < end && isWanted(i)).total;
  }
  if (warp::lane() == 0) wantedInWarp[warp::index()] = wanted;
  __syncthreads();

  std::uint32_t next = 0;
  std::uint32_t total = 0;
  for (std::uint32_t other = 0; other < warps; ++other) {
    if (other == warp::index()) next = total;
    total += wantedInWarp[other];
  }
#pragma unroll 1
  for (std::uint32_t first = begin; first < end; first += warp::lanes) {
    const std::uint32_t i = first + warp::lane();
    const bool isOwnWanted = i < end && isWanted(i);
    const warp::PrefixSum found = warp::count(isOwnWanted);
    if (isOwnWanted) use(i, next + found.before);
    next += found.total;
  }
  __syncthreads();
  return total;
}

}  // namespace pixreco
