// The kernels of `when`. Two of them copy a device table without the events that a filter has rejected. The first finds
// each event's rows that are kept. The second lays the copy out and fills it, with the grid of LoopKernels.cuh.
#include <pixreco/framework/Kernels.cuh>

#include "Selection.h"
#include "graph/CombinedFilter.h"

namespace pixreco::detail {
namespace {

/// As many of a table's columns as one kernel copies. They are passed by value, so their number is limited.
struct ColumnGroup {
  static constexpr std::uint32_t mostColumns = 32;

  std::uint32_t count;
  std::uint32_t width[mostColumns];
  std::uint32_t before[mostColumns];
};

__global__ void countKept(BatchExtent from, Gate gate, std::uint32_t* rowsKept) {
  const std::uint32_t event = blockIdx.x * loopThreads + threadIdx.x;
  if (event >= from.events) return;
  rowsKept[event] = gate.passes(event) ? from.event(event).rows : 0;
}

template <class Word>
__device__ void copyValues(std::byte* to, const std::byte* from, BlockRows rows) {
  for (std::uint32_t row = rows.begin + threadIdx.x; row < rows.end; row += loopThreads) {
    reinterpret_cast<Word*>(to)[row] = reinterpret_cast<const Word*>(from)[row];
  }
}

__global__ void copyKept(BatchExtent to, BatchExtent from, const std::uint32_t* rowsKept, ColumnGroup columns) {
  const std::uint32_t event = blockIdx.y;
  const bool isFirstOfEvent = blockIdx.x == 0 && threadIdx.x == 0;
  const Placement place = placeRows(BatchView<void>(to), rowsKept, event, isFirstOfEvent);
  const Extent target{to.data, to.capacity, place.first};
  const Extent source = from.event(event);
  const BlockRows rows(rowsKept[event]);
  for (std::uint32_t i = 0; i < columns.count; ++i) {
    const std::uint32_t width = columns.width[i];
    std::byte* out = target.column(columns.before[i], width);
    const std::byte* in = source.column(columns.before[i], width);
    if (width == 1) copyValues<std::uint8_t>(out, in, rows);
    if (width == 2) copyValues<std::uint16_t>(out, in, rows);
    if (width == 4) copyValues<std::uint32_t>(out, in, rows);
    if (width == 8) copyValues<std::uint64_t>(out, in, rows);
  }
}

}  // namespace

void selectAsync(const TableInfo& table, const BatchExtent& to, const BatchExtent& from, Gate gate,
                 std::uint32_t* rowsKept, cudaStream_t stream) {
  gpu::launch(countKept, gpu::blocksFor(from.events, loopThreads), loopThreads, stream, from, gate, rowsKept);
  ColumnGroup group{};
  for (const ColumnInfo& column : table.columns) {
    group.width[group.count] = column.width;
    group.before[group.count] = column.before;
    ++group.count;
    const bool isLast = &column == &table.columns.back();
    if (group.count == ColumnGroup::mostColumns || isLast) {
      gpu::launch(copyKept, loopGrid(from.events, from.capacity), loopThreads, stream, to, from, rowsKept, group);
      group.count = 0;
    }
  }
}

void combineAsync(Batch& batch, Combination combination, BatchView<Scalar<bool>> results) {
  forEachEvent(batch, [=] __device__(std::uint32_t event) { results[event].value(0) = combination.passes(event); });
}

}  // namespace pixreco::detail
