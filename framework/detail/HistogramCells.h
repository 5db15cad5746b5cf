// How a value finds its cell, and how a cell is added to, on the host and in a kernel.
//
// On the host each stream has cells of its own, so plain additions will do. On a GPU all kernels share the cells and
// add atomically. There, the threads of a warp that hit the same cell first join their entries, and one of them adds
// the total. A bin that takes most entries therefore costs one atomic addition for each warp.
#pragma once

#include <cstdint>

#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/framework/detail/Moments.h>

namespace pixreco::detail {

/// An Axis in a form that a kernel can take.
struct AxisView {
  static constexpr std::uint32_t underflowCell = 0;

  PIXRECO_INLINE std::uint32_t overflowCell() const { return bins + 1; }
  PIXRECO_INLINE std::uint32_t cells() const { return bins + 2; }

  PIXRECO_INLINE std::uint32_t cellOf(double value) const {
    if (value < low) return underflowCell;
    if (!(value < high)) return overflowCell();  // NaN ends here too
    return binOf(value) + 1;
  }

  /// The value must be within the range.
  PIXRECO_INLINE std::uint32_t binOf(double value) const {
    // The guess can be wrong if the bins differ in width, or through rounding next to an edge.
    const auto guess = static_cast<std::uint32_t>((value - low) * binsPerUnit);
    if (edges[guess] <= value && value < edges[guess + 1]) return guess;
    return partitionPoint(bins, [edges = edges, value](std::uint32_t bin) { return edges[bin + 1] <= value; });
  }

  const double* edges;
  double low, high;
  double binsPerUnit;  ///< 0 if the bins differ in width
  std::uint32_t bins;
};

/// Where a histogram is being added up, in host or in device memory.
struct HistogramCells {
  AxisView x, y;
  std::uint64_t* counts;
  Moments* moments;
  std::uint64_t* refused;
};

#ifdef __CUDA_ARCH__

/// Adds atomically, and gives the value before.
__device__ inline std::uint64_t fetchAdd(std::uint64_t* word, std::uint64_t amount) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(word), amount);
}

/// Each thread passes on the carries that its own additions cause, so the total is right once all have finished.
template <int Words>
__device__ void addAtomically(WideInteger<Words>* total, const WideInteger<Words>& amount) {
  std::uint64_t carry = 0;
  for (int i = 0; i < Words; ++i) {
    const std::uint64_t term = amount.words[i] + carry;
    std::uint64_t before = 0;
    if (term != 0) before = fetchAdd(&total->words[i], term);
    const std::uint64_t after = before + term;
    const bool wrapped = term < carry || after < term;
    carry = wrapped ? 1 : 0;
  }
}

/// The threads of this warp that are about to add to the same cell, as a mask of lanes.
class Peers {
 public:
  __device__ explicit Peers(const void* cell)
      : lanes_(__match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(cell))) {}

  __device__ std::uint32_t count() const { return __popc(lanes_); }

  /// True for one of them.
  __device__ bool isFirst() const {
    constexpr std::uint32_t warpLanes = 32;
    const std::uint32_t thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return thread % warpLanes == lowestLane(lanes_);
  }

  /// The moments of the values that they have. All of them must call it.
  __device__ Moments momentsOf(std::int64_t steps) const {
    Moments total{};
    for (std::uint32_t rest = lanes_; rest != 0; rest ^= 1U << lowestLane(rest))
      total += Moments::of(__shfl_sync(lanes_, static_cast<long long>(steps), lowestLane(rest)));
    return total;
  }

 private:
  __device__ static std::uint32_t lowestLane(std::uint32_t lanes) { return __ffs(lanes) - 1; }

  std::uint32_t lanes_;
};

#endif

PIXRECO_INLINE void addOne(std::uint64_t* count) {
#ifdef __CUDA_ARCH__
  const Peers peers(count);
  if (peers.isFirst()) fetchAdd(count, peers.count());
#else
  ++*count;
#endif
}

PIXRECO_INLINE void addAmount(std::uint64_t* count, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  fetchAdd(count, amount);
#else
  *count += amount;
#endif
}

PIXRECO_INLINE void addValue(std::uint64_t* count, Moments* moments, std::int64_t steps) {
#ifdef __CUDA_ARCH__
  const Peers peers(count);
  const Moments total = peers.momentsOf(steps);
  if (!peers.isFirst()) return;
  fetchAdd(count, peers.count());
  addAtomically(&moments->sum, total.sum);
  addAtomically(&moments->squares, total.squares);
#else
  ++*count;
  *moments += Moments::of(steps);
#endif
}

}  // namespace pixreco::detail
