// Loops that serve both back ends. An algorithm is a template over its workspace, and each of its steps is a loop
// whose body is a `[=] PIXRECO_HOST_DEVICE` lambda. On the host the loop runs at once, over one event. On the GPU it
// is a kernel over the whole batch, and does nothing once any table of the batch has overflowed.
//
// The iterations of a loop may run in any order. docs/both-backends.md has an example.
#pragma once

#include <pixreco/DataFormats/algorithm/BatchRows.h>
#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>
#include <pixreco/DataFormats/algorithm/HostWorkspace.h>
#include <pixreco/DataFormats/algorithm/Team.h>

#ifdef __CUDACC__
#include <pixreco/DataFormats/algorithm/detail/DeviceLoops.cuh>
#endif

namespace pixreco {

/// Calls body(row) for each row of a Temporary or of BatchRows.
template <class Rows, class Body>
void forEachRow(HostWorkspace& /*work*/, Rows over, Body body) {
  const std::uint32_t rows = over.rows();
  for (std::uint32_t row = 0; row < rows; ++row) body(row);
}

/// Counts, then fills. count(row) is called once for each row of `over`, and says how many rows of `table` it needs.
/// If that is not 0, fill(row, first, rows) then gets exactly those rows, and the number of the first.
template <class Rows, class Row, class Count, class Fill>
void countAndFill(HostWorkspace& work, Rows over, Temporary<Row> table, Count count, Fill fill) {
  forEachRow(work, over, [&](std::uint32_t row) {
    const std::uint32_t needed = count(row);
    if (needed == 0) return;
    const std::uint32_t first = table.extend(needed);
    fill(row, first, std::span<Row>(&table[first], needed));
  });
}

/// Calls body(team, event) for each event.
template <class Body>
void forEachEvent(HostWorkspace& /*work*/, Body body) {
  Team team;
  body(team, 0);
}

/// Gives an output the rows that an earlier loop has counted for each event. Later loops fill them.
template <class T>
BatchRows<T> layOut(HostWorkspace& /*work*/, TableBuilder<T> output, std::span<const std::uint32_t> rowsOfEvent) {
  return BatchRows<T>(output.resize(rowsOfEvent[0]));
}

}  // namespace pixreco
