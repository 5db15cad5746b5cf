#pragma once

#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/table/Table.h>

namespace pixreco::detail {

/// Whether the second rows lie right after the first, in every column.
bool follows(const TableInfo& table, const Extent& first, const Extent& second);

/// Copies all rows of `from` on the host.
void copyRows(const TableInfo& table, Extent to, Extent from);

/// Enqueues a copy of all rows of `from`. Either side may be on the GPU.
void copyRowsAsync(const TableInfo& table, Extent to, Extent from, cudaStream_t stream);

}  // namespace pixreco::detail
