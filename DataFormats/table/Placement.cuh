// Lays out a device table whose row counts only kernels know.
#pragma once

#include <pixreco/CUDAUtilities/detail/Scan.cuh>
#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco {

struct Placement {
  std::uint32_t first;  ///< the row of all() at which the part begins
  bool fits;            ///< if not, nothing may be written
};

/// Places one part of a table, given the rows of every part; each event has `partsPerEvent` of them. Whole warps
/// call this, and each adds up the sizes for itself, which is cheaper than a kernel of its own for the sum.
///
/// For every part, exactly one thread passes `publish`, and that fills in the table's offsets. A table that does not
/// fit is published as empty, so that later kernels stay in bounds, along with the rows that it needs.
template <class T>
__device__ Placement placeRows(BatchView<T> output, const std::uint32_t* partRows, std::uint32_t part, bool publish,
                               std::uint32_t partsPerEvent = 1) {
  const detail::BatchExtent& table = output.extent_;
  const std::uint32_t parts = table.events * partsPerEvent;
  std::uint64_t before = 0, total = 0;
  for (std::uint32_t i = threadIdx.x % gpu::detail::warpLanes; i < parts; i += gpu::detail::warpLanes) {
    total += partRows[i];
    if (i < part) before += partRows[i];
  }
  total = gpu::detail::warpSum(total);
  const bool fits = total <= table.capacity;
  const std::uint32_t first = gpu::detail::warpSum(fits ? static_cast<std::uint32_t>(before) : 0);
  if (publish && part % partsPerEvent == 0) table.offsets[part / partsPerEvent] = first;
  if (publish && part == 0) {
    table.offsets[table.events] = fits ? static_cast<std::uint32_t>(total) : 0;
    table.offsets[table.events + 1] = static_cast<std::uint32_t>(min(total, std::uint64_t{UINT32_MAX}));
  }
  return {first, fits};
}

}  // namespace pixreco
