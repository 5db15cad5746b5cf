#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

namespace pixreco::detail::tracking {

/// A key has a lane of a warp for itself.
constexpr std::uint32_t groupKeys = gpu::detail::warpLanes;

/// Lists the numbers from 0 to Items by rising key. The lanes of a warp wait for the slowest, so a block uses this to
/// give neighbouring threads the same kind of work. The whole block takes part, and is synchronised on return.
template <std::uint32_t Threads, std::uint32_t Items, class KeyOf>
__device__ void groupByKey(std::uint16_t (&order)[Items], KeyOf keyOf) {
  constexpr std::uint32_t itemsPerThread = Items / Threads;
  __shared__ std::uint32_t itemsWithKey[groupKeys];
  if (threadIdx.x < groupKeys) itemsWithKey[threadIdx.x] = 0;
  __syncthreads();

  std::uint32_t keys[itemsPerThread];
  std::uint32_t placeInGroup[itemsPerThread];
  for (std::uint32_t i = 0; i < itemsPerThread; ++i) keys[i] = keyOf(i * Threads + threadIdx.x);
  for (std::uint32_t i = 0; i < itemsPerThread; ++i) placeInGroup[i] = atomicAdd(&itemsWithKey[keys[i]], 1);
  __syncthreads();

  // Every warp adds up the groups for itself, and lane k keeps where group k begins.
  const auto warp = cooperative_groups::tiled_partition<groupKeys>(cooperative_groups::this_thread_block());
  const std::uint32_t firstOfGroup = cooperative_groups::exclusive_scan(warp, itemsWithKey[warp.thread_rank()]);
  for (std::uint32_t i = 0; i < itemsPerThread; ++i) {
    order[warp.shfl(firstOfGroup, keys[i]) + placeInGroup[i]] = i * Threads + threadIdx.x;
  }
  __syncthreads();
}

}  // namespace pixreco::detail::tracking
