#pragma once

#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/Table.h>

namespace pixreco::detail {

/// Copies from.rows rows on the host.
void copyRows(const TableInfo& table, Extent to, Extent from);

/// Copies from.rows rows to, from or on the GPU.
void copyRowsAsync(const TableInfo& table, Extent to, Extent from, cudaStream_t stream);

}  // namespace pixreco::detail
