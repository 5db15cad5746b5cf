// Takes the place of the framework's Selection.cu on the fake GPU.
#include <pixreco/DataFormats/table/detail/TableCopy.h>

#include "FakeKernels.h"
#include "batch/Selection.h"
#include "graph/CombinedFilter.h"

void pixreco::detail::selectAsync(const TableInfo& table, const BatchExtent& to, const BatchExtent& from, Gate gate,
                                  std::uint32_t* /*rowsKept*/, cudaStream_t stream) {
  test::launchOnFakeGpu(stream, [=] {
    for (std::uint32_t event = 0; event < from.events; ++event) {
      const Extent kept = gate.passes(event) ? from.event(event) : Extent{};
      to.offsets[event + 1] = to.offsets[event] + kept.rows;
      if (kept.rows > 0) copyRows(table, to.event(event), kept);
    }
  });
}

void pixreco::detail::combineAsync(Batch& batch, Combination combination, BatchView<Scalar<bool>> results) {
  forEachEvent(batch, [=](std::uint32_t event) { results[event].value(0) = combination.passes(event); });
}
