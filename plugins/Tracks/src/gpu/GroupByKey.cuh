#pragma once

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

namespace pixreco::detail::tracking {

/// Lists the numbers from 0 to Items by rising key. The lanes of a warp wait for the slowest, so a block uses this to
/// give neighbouring threads the same kind of work. The whole block takes part, and is synchronised on return.
///
/// It is a counting sort. Each key has a thread that finds where its group begins, so the keys must be below Threads.
template <std::uint32_t Threads, std::uint32_t Items, class KeyOf>
__device__ void groupByKey(std::uint16_t (&order)[Items], KeyOf keyOf) {
  constexpr std::uint32_t itemsPerThread = Items / Threads;
  __shared__ std::uint32_t itemsWithKey[Threads];
  __shared__ std::uint32_t firstOfGroup[Threads];
  itemsWithKey[threadIdx.x] = 0;
  __syncthreads();

  std::uint32_t keys[itemsPerThread];
  std::uint32_t placeInGroup[itemsPerThread];
  for (std::uint32_t i = 0; i < itemsPerThread; ++i) keys[i] = keyOf(i * Threads + threadIdx.x);
  for (std::uint32_t i = 0; i < itemsPerThread; ++i) placeInGroup[i] = atomicAdd(&itemsWithKey[keys[i]], 1);
  __syncthreads();

  firstOfGroup[threadIdx.x] = gpu::detail::RunningSum<Threads>().add(itemsWithKey[threadIdx.x]);
  __syncthreads();

  for (std::uint32_t i = 0; i < itemsPerThread; ++i) {
    order[firstOfGroup[keys[i]] + placeInGroup[i]] = i * Threads + threadIdx.x;
  }
  __syncthreads();
}

}  // namespace pixreco::detail::tracking
