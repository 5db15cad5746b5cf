// Steps that the 32 threads of a warp take together. Every lane of the warp must make the call.
#pragma once

#include <cstdint>

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

namespace pixreco::warp {

constexpr std::uint32_t lanes = gpu::detail::warpLanes;

/// This thread's number in its warp.
__device__ inline std::uint32_t lane() { return threadIdx.x % lanes; }

/// This warp's number in its block.
__device__ inline std::uint32_t index() { return threadIdx.x / lanes; }

/// A sum over the lanes before this one, and over all lanes.
struct PrefixSum {
  std::uint32_t before;
  std::uint32_t total;
};

/// Counts the lanes whose flag is set.
__device__ inline PrefixSum count(bool flag) {
  const unsigned flagged = __ballot_sync(gpu::detail::wholeWarp, flag);
  const std::uint32_t before = __popc(flagged & gpu::detail::lanesBelow());
  const std::uint32_t total = __popc(flagged);
  return {before, total};
}

/// Adds up the lanes' values.
__device__ inline PrefixSum sum(std::uint32_t value) {
  std::uint32_t upToOwn = value;
  for (std::uint32_t distance = 1; distance < lanes; distance *= 2) {
    const std::uint32_t earlier = __shfl_up_sync(gpu::detail::wholeWarp, upToOwn, distance);
    if (lane() >= distance) upToOwn += earlier;
  }
  return {upToOwn - value, __shfl_sync(gpu::detail::wholeWarp, upToOwn, lanes - 1)};
}

/// The key of a lane that has nothing to place.
constexpr std::uint32_t noKey = 0xFFFF'FFFF;

/// Does `counters[key]++` for each lane, as if the lanes took turns in order, and returns the value that this lane
/// found. It is the placing step of a counting sort. Lanes with the same key share one atomic addition.
__device__ inline std::uint32_t takePlace(std::uint32_t* counters, std::uint32_t key) {
  const unsigned sameKey = __match_any_sync(gpu::detail::wholeWarp, key);
  const std::uint32_t rank = __popc(sameKey & gpu::detail::lanesBelow());
  const int leader = __ffs(sameKey) - 1;
  std::uint32_t first = 0;
  if (rank == 0 && key != noKey) first = atomicAdd(counters + key, __popc(sameKey));
  return __shfl_sync(gpu::detail::wholeWarp, first, leader) + rank;
}

}  // namespace pixreco::warp
