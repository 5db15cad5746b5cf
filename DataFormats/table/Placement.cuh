// Lays out a device table whose row counts only kernels know.
#pragma once

#include <pixreco/CUDAUtilities/detail/Scan.cuh>
#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco {

struct Placement {
  std::uint32_t first;  ///< the row of all() at which the segment begins
  bool fits;            ///< If it is false, nothing may be written.
};

/// Finds where one segment of a table begins. A segment is an event's rows, or a share of them that one block writes:
///
///     | event 0: segment 0 | segment 1 | event 1: segment 2 | segment 3 | ...      with segmentsPerEvent = 2
///
/// `segmentRows` has the number of rows of every segment. Whole warps call this, and each adds up those numbers for
/// itself, which is cheaper than a kernel of its own for the sum.
///
/// For every segment, exactly one thread passes `publish`, and that thread fills in the table's offsets. A table that
/// does not fit is published as empty, so that later kernels stay in bounds, along with the rows that it needs.
template <class T>
__device__ Placement placeRows(BatchView<T> output, const std::uint32_t* segmentRows, std::uint32_t segment,
                               bool publish, std::uint32_t segmentsPerEvent = 1) {
  const detail::BatchExtent& table = output.extent_;
  const std::uint32_t segments = table.events * segmentsPerEvent;
  const std::uint32_t lane = threadIdx.x % gpu::detail::warpLanes;
  std::uint64_t before = 0;
  std::uint64_t total = 0;
  for (std::uint32_t i = lane; i < segments; i += gpu::detail::warpLanes) {
    total += segmentRows[i];
    if (i < segment) before += segmentRows[i];
  }
  total = gpu::detail::warpSum(total);
  const bool fits = total <= table.capacity;
  const std::uint32_t first = gpu::detail::warpSum(fits ? static_cast<std::uint32_t>(before) : 0);

  const bool beginsEvent = segment % segmentsPerEvent == 0;
  if (publish && beginsEvent) table.offsets[segment / segmentsPerEvent] = first;
  if (publish && segment == 0) {
    table.offsets[table.events] = fits ? static_cast<std::uint32_t>(total) : 0;
    table.offsets[table.events + 1] = static_cast<std::uint32_t>(min(total, std::uint64_t{UINT32_MAX}));
    if (!fits && table.overflow != nullptr) *table.overflow = 1;
  }
  return {first, fits};
}

}  // namespace pixreco
