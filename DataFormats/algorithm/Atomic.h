// Updates that several iterations of one loop may make to the same number. On the host a loop has one thread, so
// they are plain statements there. Each returns the value that it found.
#pragma once

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#endif

#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco {

/// Stands in place of a row number where there is no row.
constexpr std::uint32_t noRow = 0xFFFF'FFFF;

namespace atomic {

#ifdef __CUDACC__
namespace detail {

/// Adds the amounts of some lanes at once. Each lane gets the value that it would have found in its turn.
template <class Number>
__device__ Number addTogether(const cooperative_groups::coalesced_group& lanes, Number* target, Number amount) {
  const Number ofEarlierLanes = cooperative_groups::exclusive_scan(lanes, amount);
  const unsigned lastLane = lanes.size() - 1;
  Number found = 0;
  if (lanes.thread_rank() == lastLane) found = atomicAdd(target, ofEarlierLanes + amount);
  return lanes.shfl(found, lastLane) + ofEarlierLanes;
}

}  // namespace detail
#endif

PIXRECO_INLINE std::uint32_t load(std::uint32_t& target) {
#ifdef __CUDA_ARCH__
  return cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>(target).load(cuda::memory_order_relaxed);
#else
  return target;
#endif
}

PIXRECO_INLINE std::uint32_t add(std::uint32_t& target, std::uint32_t amount) {
#ifdef __CUDA_ARCH__
  // Additions to one number wait for each other, so the lanes of a warp that share a target make only one.
  const auto lanes = cooperative_groups::labeled_partition(cooperative_groups::coalesced_threads(), &target);
  return detail::addTogether(lanes, &target, amount);
#else
  const std::uint32_t found = target;
  target = found + amount;
  return found;
#endif
}

PIXRECO_INLINE std::uint32_t raiseTo(std::uint32_t& target, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicMax(&target, value);
#else
  const std::uint32_t found = target;
  target = found > value ? found : value;
  return found;
#endif
}

PIXRECO_INLINE std::uint32_t exchange(std::uint32_t& target, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicExch(&target, value);
#else
  const std::uint32_t found = target;
  target = value;
  return found;
#endif
}

/// Stores the value only if the target holds what is expected.
PIXRECO_INLINE std::uint32_t compareAndSwap(std::uint32_t& target, std::uint32_t expected, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&target, expected, value);
#else
  const std::uint32_t found = target;
  if (found == expected) target = value;
  return found;
#endif
}

/// Offers a row for the place of the best, which starts as noRow. If isBetter(a, b) never finds two rows equal, the
/// same row wins in whatever order they come.
template <class IsBetter>
PIXRECO_INLINE void keepBest(std::uint32_t& best, std::uint32_t row, IsBetter isBetter) {
  std::uint32_t rival = load(best);
  while (rival == noRow || isBetter(row, rival)) {
    const std::uint32_t found = compareAndSwap(best, rival, row);
    if (found == rival) return;
    rival = found;
  }
}

}  // namespace atomic
}  // namespace pixreco
