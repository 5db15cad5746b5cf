// Sums that the threads of a warp or of a block make together.
#pragma once

#include <cub/block/block_scan.cuh>

#include <cstdint>

namespace pixreco::gpu::detail {

constexpr unsigned warpLanes = 32;
constexpr unsigned wholeWarp = 0xFFFF'FFFF;

/// A prefix sum that a block feeds one round of values at a time. Every thread must take part in every round.
template <unsigned Threads>
class RunningSum {
 public:
  /// The sum of all values before this thread's, those of earlier rounds included.
  __device__ std::uint32_t add(std::uint32_t value) {
    using Scan = cub::BlockScan<std::uint32_t, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage storage;
    std::uint32_t beforeInRound;
    std::uint32_t sumOfRound;
    Scan(storage).ExclusiveSum(value, beforeInRound, sumOfRound);
    __syncthreads();  // The next round uses the storage again.
    const std::uint32_t before = total_ + beforeInRound;
    total_ += sumOfRound;
    return before;
  }

  __device__ std::uint32_t total() const { return total_; }

 private:
  std::uint32_t total_ = 0;
};

/// Calls use(i, sum of the values before i) for every i below n, and returns the sum of all. value(i) is called
/// twice, both times by the thread that then calls use. The whole block takes part, and is synchronised on return.
///
/// Each thread adds up a run of neighbouring values, the block finds where each run's sum begins, and each thread then
/// goes through its run again.
template <unsigned Threads, class Value, class Use>
__device__ std::uint32_t blockScan(std::uint32_t n, Value value, Use use) {
  // Runs of an odd length begin in different banks of shared memory, so their threads do not wait for each other.
  const std::uint32_t shortestRun = (n + Threads - 1) / Threads;
  const std::uint32_t run = shortestRun % 2 == 1 ? shortestRun : shortestRun + 1;
  const std::uint32_t begin = min(threadIdx.x * run, n);
  const std::uint32_t end = min(begin + run, n);
  std::uint32_t own = 0;
  for (std::uint32_t i = begin; i < end; ++i) own += value(i);
  RunningSum<Threads> sum;
  std::uint32_t before = sum.add(own);
  for (std::uint32_t i = begin; i < end; ++i) {
    const std::uint32_t next = before + value(i);
    use(i, before);
    before = next;
  }
  __syncthreads();
  return sum.total();
}

/// The sum over a whole warp, in every lane. In each step, a lane adds the value of the lane that is `step` away.
template <class T>
__device__ T warpSum(T value) {
  for (unsigned step = warpLanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(wholeWarp, value, step);
  return value;
}

/// The lanes below this one, as a mask.
__device__ inline unsigned lanesBelow() {
  const unsigned lane = threadIdx.x % warpLanes;
  return (1U << lane) - 1;
}

}  // namespace pixreco::gpu::detail
