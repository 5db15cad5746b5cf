#pragma once

#include <pixreco/framework/Batch.h>

namespace pixreco::detail {

/// Copies a device table, leaving out the rows of the events that a filter has not passed. `to` has offsets, and
/// room for all of `from`; `rowsKept` is scratch space with one number for each event.
void selectAsync(const TableInfo& table, const BatchExtent& to, const BatchExtent& from, Gate gate,
                 std::uint32_t* rowsKept, cudaStream_t stream);

}  // namespace pixreco::detail
